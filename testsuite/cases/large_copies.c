// A structure is copied without a temporary, so one larger than the stack still can be.
// expect copy all-uses=2/2
// expect pick all-uses=2/2
// expect second all-uses=2/2
struct image {
  char pixels[32 << 20];
};
struct point {
  int x, y;
};
struct image shown, frames[2];
void copy(struct image *to, const struct image *from) { *to = *from; }
// frames and index.
void pick(int index) { shown = frames[index]; }
// p, and p->y, which the initialiser reads with the whole.
int second(struct point *p) {
  struct point before = *p;
  p->y = 0;
  return before.y;
}
int main(void) {
  struct point point = {1, 2};
  copy(&shown, &frames[0]);
  pick(1);
  return second(&point) - 2;
}
