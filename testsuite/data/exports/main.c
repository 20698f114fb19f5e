int door(int open, int speed, int locked);
int gear(int n);
int sign(int n);

int main(void) {
  return door(1, 0, 1) + door(0, 0, 1) + door(1, 5, 0) + gear(1) + sign(1) != 13;
}
