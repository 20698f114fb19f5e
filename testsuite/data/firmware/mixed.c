/* Every kind of store: constant and indexed probes, more than one base, and a vector set. */
#define PAIR(n) ((v >> (n) & 1) || (v >> ((n) + 1) & 1))
#define STEP(n) if (v % (n) == 1) sum += (n); else if (v > 40u * (n)) sum--;

static int wide(unsigned v) {
  return PAIR(0) && PAIR(2) && PAIR(4) && PAIR(6) && PAIR(8) && PAIR(10) && PAIR(12) && PAIR(14) &&
         PAIR(16) && PAIR(18) && PAIR(20) && PAIR(22) && PAIR(24);
}

static int joined(unsigned v) { return PAIR(0) && PAIR(2) && PAIR(4) && PAIR(6); }

static int steps(unsigned v) {
  int sum = 0;
  STEP(2) STEP(3) STEP(4) STEP(5)
  return sum;
}

static float halve(float x, int times) {
  while (times-- > 0 && x > 1.0f)
    x /= 2;
  return x;
}

int program(void) {
  int count = wide(0x1555555);
  for (unsigned bit = 0; bit < 14; bit += 2)
    count += wide(0x1555555 ^ 1u << bit);
  for (unsigned v = 0; v < 130; v += 17)
    count += joined(v) + steps(v);
  return halve(8.0f, 2) != 2.0f || count == 0;
}
