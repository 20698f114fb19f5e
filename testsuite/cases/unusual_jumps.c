// Computed gotos, asm goto and jumps out of a nested function keep their statements apart.
// expect dispatch statement=6/7 exit=1/2 all-c-uses=6/7
// expect assembly statement=2/3 edge=1/2
// expect outer statement=2/3 exit=1/2
// expect inner statement=1/1 exit=0/0
int dispatch(const int *program) {
  static void *const table[] = {&&add, &&stop, &&fault};
  int sum = 0;
  goto *table[*program++];
add:
  sum++;
  goto *table[*program++];
stop:
  sum *= 2;
  return sum;
fault:
  return -1;
}
int assembly(void) {
  __asm__ goto("" : : : : taken);
  return 0;
taken:
  return 1;
}
int outer(void) {
  __label__ escape;
  void inner(void) { goto escape; }
  inner();
  return 1;
escape:
  return 0;
}
int main(void) { return dispatch((int[]){0, 0, 1}) - 4 + assembly() + outer(); }
