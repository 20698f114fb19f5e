// The step of a loop that always breaks is still a node, and its definition still has pairs.
// expect once node=3/5 edge=2/5 all-defs=1/2 all-uses=1/4
void once(int n) {
  for (; n; n--)
    break;
}
int main(void) {
  once(0);
  return 0;
}
