#!/bin/bash
# explain calls a definition dead only if nothing can read it, and shortens long lists of du-paths.
# shellcheck disable=SC2016 # the backquotes are part of the output
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >noise.c <<'EOF'
#include <assert.h>
struct point { int x, y; };
int global;
static void release(int *p) { global = *p; }
int stores(struct point *p, int n) {
  static int last;
  int overwritten = last, pointed_to = n, *pointer = &pointed_to, checked = n, captured = n;
  int guard __attribute__((cleanup(release))) = n;
  volatile int port = n;
  struct point local = {n, n};
  _Complex double z = n;
  int nested(void) { return captured; }
  assert(checked);
  __real__ z = 1;
  last = global = p->x = local.x = overwritten = n;
  return overwritten + *pointer + nested() + (int)__imag__ z;
}
int ladder(int kept, int n) {
  if (n & 1) global++;
  if (n & 2) global++;
  if (n & 4) global++;
  if (n & 8) global++;
  return kept;
}
int main(void) { return stores(&(struct point){0}, 1) + ladder(0, 0) - 3; }
EOF
covcc noise.c -o noise
./noise
assert_equal 'local.x local.x overwritten' \
  "$(structcov explain stores | sed -n 's/.*`\(.*\)`: dead definition.*/\1/p' | sort | xargs)"

# Of the 16 du-paths of `kept`, one ran.
needs_of_kept() { structcov explain "$@" | sed -n '/du-paths of `kept`/,/^[^ ]/p' | grep -c need; }
assert_equal 8 "$(needs_of_kept ladder)"
assert_equal 15 "$(needs_of_kept --criterion=all-du-paths ladder)"
assert_equal 15 "$(needs_of_kept noise.c:23)"
assert_contains "$(structcov explain ladder)" 'and 7 more; --criterion=all-du-paths lists all'
