// A function that starts with the target of a jump is entered in a node before it.
// expect spin node=3/4 edge=2/4
void spin(int n) {
again:
  if (n)
    goto again;
}
int main(void) {
  spin(0);
  return 0;
}
