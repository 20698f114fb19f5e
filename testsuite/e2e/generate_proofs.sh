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
