#!/bin/bash
# What cannot be covered in the two textbook cases is proposed, and never counts as covered.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

enter redundant
cp "$ROOT/testsuite/cases/redundant_logic.c" .
covcc -c redundant_logic.c
assert_status 0 structcov generate -o suite --function=act --criterion=mcdc
assert_contains "$STDOUT" 'act: 3 open, 2 covered, 1 infeasible, 0 unknown; 3 tests'
assert_contains "$STDOUT" "infeasible: the condition \`mode == 1\`"
assert_status 0 structcov justify --list --proposals suite
assert_contains "$STDOUT" unapproved

enter average
cp "$ROOT/testsuite/cases/average.c" .
covcc -fplugin-arg-structcov-criteria=sidetrip -c average.c
assert_status 0 structcov generate -o suite --function=average --criterion=all-du-paths --budget=3
assert_contains "$STDOUT" 'average: 21 open, 15 covered, 4 infeasible, 2 unknown'
assert_equal 4 "$(grep -c '^category = infeasible' suite/proposed.justifications)"
make -s -C suite check >log
structcov report --format=json -o report.json suite
assert_figures report.json average all-du-paths=15/21

enter sidetrip
echo 'int last(int x) { int kept = x; for (int i = 0; i < 2; i++) x = i; return kept; }' >loop.c
covcc -fplugin-arg-structcov-criteria=sidetrip -c loop.c
structcov generate -o suite --criterion=all-du-paths --budget=0.2 >log
assert_contains "$(<suite/proposed.justifications)" 'A test toured it with a sidetrip.'

# No test sets a long double, so no search hides a wrong proof.
assert_verdict() {
  enter feasible
  printf 'long double gate;\n%s\nint f(unsigned k) { if (!(gate > 1)) return 0; %s }\n' "$1" "$2" >f.c
  covcc -c f.c
  assert_status 0 structcov generate -o suite --function=f --criterion=statement --budget=0.6
  assert_contains "$STDOUT" "$3"
}
table="{$(seq -s, 100 239)}"
assert_verdict "static const unsigned char t[] = $table;" \
  'if (k == 50 && t[k] == 150 && t[139] == 239) return 1; return 0;' ' 0 infeasible'
assert_verdict "static const unsigned char t[] = $table;" \
  'if (k > 98 && k < 101 && t[k] < 199) return 1; return 0;' ' 1 infeasible'
assert_verdict 'union { struct __attribute__((scalar_storage_order("big-endian"))) { unsigned x; } s; char c[4]; } u;' \
  'u.s.x = 1; if (u.c[3] == 1) return 1; return 0;' ' 0 infeasible'
assert_verdict 'static int s; static int t __attribute__((alias("s")));' \
  's = 0; t = 1; if (s) return 1; return 0;' ' 0 infeasible'
assert_verdict '_Complex float e(_Complex double);' 'if (__real__ e(k) > 3) return 1; return 0;' ' 0 infeasible'
assert_verdict 'struct { volatile unsigned ready : 1; } port;' \
  'if (port.ready == 0) if (port.ready == 1) return 1; return 0;' ' 0 infeasible'
assert_verdict 'extern int a, b __asm__("a");' 'a = 0; b = k; if (a == 7) return 1; return 0;' ' 0 infeasible'
assert_verdict 'static int s __attribute__((section("table"))); int *p;' \
  's = 0; *p = 1; if (s) return 1; return 0;' ' 0 infeasible'
assert_verdict 'static int s; int *p;' 's = 0; *p = 1; if (s) return 1; return 0;' ' 1 infeasible'
