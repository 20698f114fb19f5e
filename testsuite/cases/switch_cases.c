// Falling through is not taking a case, and a default counts whether or not it is written.
// expect fall branch=1/4 statement=4/4 edge=3/6
// expect ranges branch=2/3
volatile int sink;
void fall(int k) {
  switch (k) {
  case 1:
    sink = 1;
  case 2:
  case 3:
    sink = 2;
    break;
  }
}
void ranges(unsigned char k) {
  switch (k) {
  case 0 ... 127:
    sink = 1;
    break;
  case 128 ... 255:
    sink = 2;
  }
}
int main(void) {
  fall(1);
  ranges(1);
  ranges(200);
  return 0;
}
