#!/bin/bash
# Coupling pairs only accesses to one object, and says when a read saw more writes than it holds.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

measure() {
  covcc -fplugin-arg-structcov-criteria=coupling ./*.c -o program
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
