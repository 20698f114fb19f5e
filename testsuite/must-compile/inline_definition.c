/* flags: -O0 */
inline int twice(int a) { return a ? 2 * a : 0; }
int never_called(int a) {
  if (0)
    return twice(a);
  return a;
}
int main(void) { return never_called(0); }
