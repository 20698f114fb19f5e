// A condition that changes its variable uses the earlier definition, also after a loop has made
// the way there no du-path. Each n-- runs once, so its own definition reaches nothing.
// expect after_loop all-defs=3/4 all-uses=4/8
void after_loop(int k, int n) {
  while (k--) {
  }
  while (n--) {
  }
}
int main(void) {
  after_loop(0, 0);
  after_loop(1, 0);
  return 0;
}
