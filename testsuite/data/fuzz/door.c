/* A little of everything that a sidecar holds. The argument picks what runs. */
int openings;
static int limit = 3;

#define ANY(n) (bits >> (n) & 1 || bits >> ((n) + 1) & 1)
int crowded(unsigned bits) {
  return ANY(0) && ANY(1) && ANY(2) && ANY(3) && ANY(4) && ANY(5) && ANY(6) && ANY(7) && ANY(8) &&
         ANY(9) && ANY(10) && ANY(11);
}

static int door(int speed, int button) {
  int pressure = 0;
  while (speed > limit && !button)
    pressure += speed--;
  switch (button) {
  case 1:
    openings++;
    break;
  case 9:
    return sizeof(int) > 2 ? -1 : -2;
  }
  if ((speed < 1 || button) && sizeof(int) > 1)
    return pressure;
  return openings;
}

int main(int argc, char **argv) {
  crowded(argv[0] ? 0 : 1);
  door(argc > 1 ? 5 : 0, argc == 1);
  return 0;
}
