#!/bin/bash
# Rare control flow, and functions at the limits of docs/criteria.md, get the right figures.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit
require jq

# measure ARGUMENT...: builds the standard input in a new folder, runs it and writes report.json.
measure() {
  enter case
  cat >main.c
  covcc -fplugin-arg-structcov-criteria="${CRITERIA:-all}" -fchecking -w -I.. "$@" main.c -o program
  ./program
  structcov report --format=json -o report.json
}

# assert_unmeasured FUNCTION CRITERION COUNT
assert_unmeasured() {
  assert_equal "$3" "$(jq --arg name "$1" --arg criterion "$2" \
    '.functions[] | select(.name == $name).criteria[$criterion].unmeasured' report.json)" "$1 $2"
}

cat >system.h <<'EOF'
#pragma GCC system_header
#define PARK() { for (;;) idle(); }
#define SIGNED(c, a) ((c) ? (a) : -(a))
EOF

# A complete path ends in a system macro's endless loop, or in a jump out of a nested function.
measure <<'EOF'
#include "system.h"
int outer(void) {
  __label__ out;
  void inner(void) { goto out; }
  inner();
out:
  return 0;
}
void idle(void) { __builtin_exit(0); }
int main(void) { outer(); PARK(); }
EOF
assert_figures report.json main path=1/1 node=1/1
assert_figures report.json inner path=1/1

# A use that is read on either of two hidden branches, and only after a loop.
measure <<'EOF'
#include "system.h"
volatile int sign;
int main(void) {
  int kept = 0;
  while (!sign)
    sign = 1;
  return SIGNED(sign, kept);
}
EOF
assert_figures report.json main all-defs=3/3 all-uses=4/7

# A switch counts only in the chosen arm, and a case that no value fits stays open.
measure <<'EOF'
int main(int count) {
  unsigned char small = count;
  _Generic(1.0, int: ({ switch (count) { case 1: case 2:; } }), default: 0);
  _Generic(1, int: ({ switch (small) { case 1: break; case 300:; } }), default: 0);
  return 0;
}
EOF
assert_figures report.json main branch=1/3

# A function that opts out keeps each of its obligations.
measure <<'EOF'
void step(void) {}
__attribute__((no_structcov)) int main(int count) { switch (count) { case 1: step(); } return 0; }
EOF
assert_unmeasured main branch 2
assert_unmeasured main call 1

# One condition reads 40 variables, each of which needs a register for its latest definition.
CRITERIA=default measure -fplugin-arg-structcov-du-path-limit=1 <<EOF
int sum(int a) {
  $(seq -f 'int v%g = 0;' 40)
  if (a) $(seq -s ' ' -f 'v%g =' 40) 1;
  if ($(seq -s + -f 'v%g' 40)) return 1;
  return 0;
}
int main(void) { return sum(0) + !sum(1); }
EOF
assert_figures report.json sum all-uses=82/162 branch=4/4

# Past its limits, MC/DC is unmeasured and the conditions are still measured.
measure <<EOF
#include <setjmp.h>
int wide(int a) { return $(printf 'a && %.0s' {1..1000}) a; }
int jumps(int a) {
  jmp_buf back;
  setjmp(back);
  return $(printf '(a || a) && %.0s' {1..13}) a;
}
int main(void) { return !wide(1) + !jumps(1); }
EOF
assert_unmeasured wide mcdc 1001
assert_figures report.json wide condition=1001/2002
assert_unmeasured jumps mcdc 27
assert_figures report.json jumps condition=14/54

# Most prime paths start in the inner loop, and the search meets them before it can count them.
measure -fplugin-arg-structcov-path-limit=50 <<EOF
int step(void) { return 0; }
int main(void) {
  while (step()) {
  again:
    if (step()) { step(); goto again; }
    if (step()) {}
  }
  $(printf 'if (step()) {} %.0s' {1..5})
  return 0;
}
EOF
assert_unmeasured main prime-path 1

# The flow graph is the same without the marks of data flow.
enter unmarked
build_and_run -fplugin-arg-structcov-criteria=mcdc "$ROOT/testsuite/cases/stored_selection.c"
structcov report --format=json -o report.json
while read -r name node edge; do
  assert_figures report.json "$name" "$node" "$edge"
done < <(sed -n 's|^// expect ||p' "$ROOT/testsuite/cases/stored_selection.c")
