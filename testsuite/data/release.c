int should_release(int slip, int speed, int pedal) {
  if ((slip > 20 || speed > 200) && pedal)
    return 1;
  return 0;
}

int main(int argc, char **argv) {
  char test = argc > 1 ? argv[1][0] : 'c';
  if (test == 'c')
    return should_release(0, 0, 1);
  if (test == 'f')
    return !should_release(0, 250, 1);
  return should_release(30, 0, 0) || !should_release(30, 0, 1);
}
