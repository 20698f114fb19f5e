// The value of an assignment is not a read, n-- reads the definition before its own, and a const
// object with a constant initialiser is no variable.
// expect assigned all-p-uses=2/4 all-c-uses=1/1
// expect countdown all-defs=2/2 all-p-uses=3/4 all-du-paths=3/4
// expect limited all-defs=1/1 all-uses=1/2
static int one(void) { return 1; }
int assigned(int go) {
  int got;
  if (go && (got = one()) > go)
    return 2;
  else if (0)
    return 3;
  return go;
}
void countdown(int n) {
  while (n--)
    continue;
}
int limited(int n) {
  const int base = 2, limit = base + 1;
  return n > limit ? limit : base;
}
int main(void) {
  countdown(2);
  return assigned(1) + limited(0) - 3;
}
