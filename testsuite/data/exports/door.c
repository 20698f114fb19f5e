int door(int open, int speed, int locked) {
  if ((open || speed > 200) && locked)
    return 1;
  if (speed < 0) return 2;
  return (open && speed) + (locked && speed);
}

int gear(int n) {
  switch (n) {
  case 1:
    return 10;
  case 2:
    return 20;
  }
  return 0;
}

int unused(int n) {
  return n > 0;
}

int sign(int n) { if (n < 0) return -1; return 1; }
