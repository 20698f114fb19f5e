// A name is a type or a variable as its scope says, so (T) && x is read as the compiler reads it.
// expect shadowed mcdc=0/2 statement=2/2
// expect declared mcdc=0/2 statement=4/4
// expect old_style mcdc=0/2
typedef int T;
int shadowed(int T, int x) {
  T *x;
  return (T) && x;
}
int declared(int x) {
  typedef void *U;
  U target = (U) && done;
  T T = x;
  goto *target;
done:
  return (T) && x;
}
int old_style(a, b)
T a;
T b[const 1];
{ return a && b; }
int main(void) { return shadowed(1, 1) + declared(1) + old_style(1, (T[]){1}) - 3; }
