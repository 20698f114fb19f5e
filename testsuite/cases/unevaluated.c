// Only the arm that _Generic or __builtin_choose_expr selects has obligations. A call behind a
// constant ?: has one, and a const variable in a decision is a constant condition.
// expect selected decision=1/2 call=0/0
// expect chosen decision=1/2 statement=1/1
// expect disabled call=0/1 decision=0/0
// expect configured mcdc=0/1 statement=2/3
// expect sized decision=1/2
static int never(void) { return 9; }
int selected(int a) { return _Generic(a, int : a ? 0 : 1, default : (a && never()) || a); }
int chosen(int a) {
  return __builtin_choose_expr(sizeof a > 100, ({ a ? never() : 1; }), a ? 0 : 1);
}
int disabled(void) { return sizeof(int) > 100 ? never() : 0; }
int configured(void) {
  static const int debug = 0;
  if (debug)
    return 1;
  return 0;
}
int sized(int n) {
  char buffer[n > 0 ? n : 1];
  return (int)sizeof buffer - n;
}
int main(void) { return selected(1) + chosen(1) + disabled() + configured() + sized(3); }
