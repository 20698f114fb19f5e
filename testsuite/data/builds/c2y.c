/* Syntax that only recent compilers take. */
// expect declares statement=4/5 decision=2/2 mcdc=1/2 branch=3/4
// expect named_loops statement=7/7 branch=4/4
// expect count_down statement=3/3 exit=2/2 call=1/1 mcdc=3/3
// expect leave statement=2/2 exit=2/2 call=1/1
// expect c23 statement=9/9 condition=2/4
// expect embeds statement=2/2 condition=2/4
int declares(int a) {
  if (int x = a + 1; x > 1 && a < 9)
    return x;
  switch (int y = a; y) {
  case 1 ... 3:
    return y;
  }
  return 0;
}

int named_loops(int a) {
  int rounds = 0;
outer:
  for (int i = 0; i < 3; i++)
    for (;;) {
      if (a)
        continue outer;
      break outer;
    }
  return rounds;
}

int count_down(int n, int sum) {
  if (n == 0)
    return sum;
  [[gnu::musttail]] return count_down(n - 1, sum > 0 && n % 2 ? sum + 1 : 1);
}

void leave(int n) {
  if (n)
    __attribute__((musttail)) return leave(n - 1);
}

int c23(int a) {
  auto b = a;
  constexpr int ten = 1'0;
  static_assert(ten == 10);
  [[maybe_unused]] int *p = nullptr;
  _BitInt(7) narrow = 3wb;
  switch (a) {
  case 1:
    a++;
    [[fallthrough]];
  default:
    typeof_unqual(b) zero = {};
    b = zero;
  }
  bool is_set = true;
  return is_set && a > ten + narrow + _Generic(int, int: b);
}

int embeds(int a) {
  const unsigned char text[] = {
#embed __FILE__ limit(200)
  };
  return a && text[_Countof(text) - 1];
}

int main(void) {
  declares(0);
  declares(1);
  named_loops(0);
  named_loops(1);
  count_down(10'000'000, 0);
  leave(10'000'000);
  return c23(1) || !embeds(1);
}
