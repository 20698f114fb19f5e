// A jump and the code that only it leads to are one straight run, in dead code too.
// expect dead_spin node=1/3 edge=0/2
void dead_spin(int n) {
  return;
again:
  if (n)
    goto again;
  return;
}
int main(void) {
  dead_spin(0);
  return 0;
}
