// There is no entry node, so a function can start at the head of a loop.
// expect spin node=2/3 edge=1/3
void spin(int n) {
again:
  if (n)
    goto again;
}
int main(void) {
  spin(0);
  return 0;
}
