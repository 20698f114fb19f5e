/* The store of a ?: is code after the join, whatever it stores to. */
// expect scalar node=5/6 edge=4/7
// expect structure node=5/6 edge=4/7
// expect through_pointer node=5/6 edge=4/7
// expect nested_scalar node=5/8 edge=4/10
// expect nested_structure node=5/8 edge=4/10
struct pair { int a, b; };

int scalar(int p, int q) {
  if (p)
    q = q > 3 ? p : 7;
  return q;
}

int structure(int p, struct pair s, struct pair t, struct pair u) {
  if (p)
    s = p > 3 ? t : u;
  return s.a;
}

int through_pointer(int p, struct pair *s, struct pair t, struct pair u) {
  if (p)
    *s = p > 3 ? t : u;
  return p;
}

int nested_scalar(int p, int q) {
  if (p)
    q = q > 3 ? (p > 9 ? q : p) : 7;
  return q;
}

int nested_structure(int p, struct pair s, struct pair t, struct pair u) {
  if (p)
    s = p > 3 ? (p > 9 ? s : t) : u;
  return s.a;
}

int main(void) {
  struct pair s = {0, 0};
  return scalar(1, 0) + nested_scalar(1, 0) + structure(1, s, s, s) + nested_structure(1, s, s, s) +
         through_pointer(1, &s, s, s) - 15;
}
