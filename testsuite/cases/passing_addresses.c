// Passing &v is a use, a definition or both, as the callee's type says. Each function has one
// initialiser and one return that reads v, with a decision between them and the call.
// expect to_const all-defs=2/2 all-c-uses=2/2
// expect to_writer all-defs=2/3 all-c-uses=1/2
// expect to_declared_writer all-defs=2/3 all-c-uses=1/2
// expect to_anything all-defs=3/3 all-c-uses=2/3
// expect array all-defs=3/3 all-c-uses=2/3
#include <string.h>
static void look(const int *p) { (void)p; }
static void touch(int *p) { *p = 0; }
__attribute__((access(write_only, 1))) static void fill(int *p) { *p = 0; }
int to_const(int go) {
  int v = 0;
  if (go)
    look(&v);
  return v;
}
int to_writer(int go) {
  int v = 0;
  if (go)
    memset(&v, 0, sizeof v);
  return v;
}
int to_declared_writer(int go) {
  int v = 0;
  if (go)
    fill(&v);
  return v;
}
int to_anything(int go) {
  int v = 0;
  if (go)
    touch(&v);
  return v;
}
int array(int go) {
  int v[2] = {0, 0};
  if (go)
    touch(v);
  return v[1];
}
int main(void) {
  return to_const(1) + to_writer(1) + to_declared_writer(1) + to_anything(1) + array(1);
}
