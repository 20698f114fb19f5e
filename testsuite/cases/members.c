// A member reached by . or by -> from a parameter is a variable; assigning the whole defines it.
// expect local all-defs=2/3 all-uses=2/4 all-c-uses=1/2
// expect through all-defs=3/4 all-c-uses=2/4 all-p-uses=2/4
// expect flags all-defs=3/3 all-p-uses=4/8 mcdc=0/2
struct point {
  int x, y;
};
struct bits {
  unsigned ready : 1, mode : 3;
};
volatile int sink;
// wide: 2 p-uses. s.x: the initialiser and the assignment reach the return. s.y and sink: none.
int local(int wide) {
  struct point s = {1, 2};
  if (wide)
    s.x = 5;
  return s.x;
}
// p: 2 p-uses and 2 c-uses. p->x: 2 p-uses. p->y: the entry and the assignment reach the return.
int through(struct point *p) {
  if (p->x)
    p->y = 1;
  return p->y;
}
// At -O2 the front end would test both bit-fields as parts of one word.
int flags(struct bits *b) { return b->ready && b->mode == 2; }
int main(void) {
  struct point point = {0, 0};
  struct bits bits = {1, 2};
  return local(1) + through(&point) + flags(&bits) - 6;
}
