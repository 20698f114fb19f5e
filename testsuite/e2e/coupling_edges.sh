#!/bin/bash
# Coupling pairs only accesses to one object, and says when a read saw more writes than it holds.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

measure() {
  covcc -fplugin-arg-structcov-criteria=coupling "$@" ./*.c -o program
  ./program
  structcov report --format=json -o report.json
}

enter header
echo 'static int own; extern _Atomic int flag;' >own.h
cat >a.c <<'C'
#include "own.h"
_Atomic int flag;
void set_a(void) { own = 1; flag = 1; }
C
cat >b.c <<'C'
#include "own.h"
void set_a(void);
void set_b(void) { own = 2; flag = 2; }
int main(void) { set_b(); set_a(); return own + flag - 3; }
C
measure
assert_figures report.json main coupling=2/3
assert_figures report.json "" coupling=2/3

enter many
{
  echo 'int level; int get(void) { return level; } void set(int k) { switch (k) {'
  for k in {1..70}; do echo "case $k: level = $k; break;"; done
  echo '} } int main(void) { for (int k = 1; k <= 70; k++) set(k), get(); return 0; }'
} >many.c
measure
assert_figures report.json get coupling=64/70
assert_equal 6 "$(jq .totals.coupling.unmeasured report.json)"

# One place is one read, however often the compiler reads it, and each global there is its own.
enter places
cat >main.c <<'C'
#include <stdlib.h>
int row, column, table[2][2];
#define NEXT (row = 0, column + row + column)
void set(void) { row = column = 1; }
int get(void) { return NEXT; }
int stop(void) { return exit(0), row; }
int main(void) { set(); get(); stop(); }
C
measure
assert_figures report.json get coupling=1/2
assert_figures report.json stop coupling=0/0

# Writes that cannot be told apart, and reads that record nothing, are unmeasured.
enter twins
mkdir a b
echo 'extern int level; static void set(void) { level = 1; }' | tee a/set.c >b/set.c
echo 'void (*const set_a)(void) = set;' >>a/set.c
echo 'int level; extern void (*const set_a)(void); int main(void) { set_a(); return !level; }' >main.c
measure a/set.c b/set.c
assert_figures report.json main coupling=0/2
assert_equal 2 "$(jq .totals.coupling.unmeasured report.json)"

enter unrecorded
echo 'extern int level; static int get(void) { return level; }' >get.h
cat >main.c <<'C'
#include "get.h"
int level, other(void);
__attribute__((no_structcov)) int hidden(void) { return level; }
int main(void) { level = 0; return hidden() + other(); }
C
printf '#include "get.h"\nint other(void) { return get(); }\n' >other.in
covcc -x c -c other.in
measure other.o
assert_figures report.json get coupling=0/1
assert_equal '["hidden","other"]' \
  "$(jq -c '[.functions[] | select(.criteria.coupling.unmeasured == 1).name]' report.json)"
