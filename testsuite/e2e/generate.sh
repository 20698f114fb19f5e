#!/bin/bash
# Generated tests reach each kind of input, run under CUnit, and unite with the project's runs.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

enter "it's \$here"
cp "$ROOT/testsuite/data/generate/inputs.c" .
touch precious
covcc -c inputs.c
assert_status 0 structcov generate -o suite
assert_contains "$STDOUT" ' 1 infeasible, 0 unknown; '
assert_lacks "$STDOUT" 'unknown: '
make -s -C suite check >log
structcov report --format=json -o report.json suite
assert_figures report.json members mcdc=5/5
assert_figures report.json stubs mcdc=6/6
assert_figures report.json status mcdc=2/2
assert_figures report.json files mcdc=3/3
assert_figures report.json debounce mcdc=2/3
assert_figures report.json "" function=9/9
assert_file precious
assert_no_file made
assert_contains "$(<suite/tests.csv)" 'input,battery,12345'

# The same seed gives the same suite on any number of cores, and its own runs hide no gap.
cp -r suite ../first
echo mine >suite/notes.txt
structcov generate -o suite --jobs=1 >log
assert_same_files ../first/inputs_tests.h suite/inputs_tests.h
assert_file suite/notes.txt
echo '/* reviewed */' >>suite/inputs_tests.h
assert_status 2 structcov generate -o suite --function=hidden
assert_contains "$STDERR" 'was edited since'
assert_contains "$(<suite/inputs_tests.h)" reviewed
mkdir own
echo 'all:' >own/Makefile
assert_status 2 structcov generate -o own
assert_equal all: "$(<own/Makefile)"
assert_status 2 structcov generate -o other --function=absent
assert_contains "$STDERR" "'absent'"

# One new test completes a pair with one that the project has, and preconditions bind both.
enter united
cat >gate.c <<'C'
static int gate(int a, int b) { return a > 5 && b > 500; }
int main(int count, char **words) { return !gate(8 + count, 900) || gate(count, !words); }
C
covcc -O2 gate.c -o gate
./gate
assert_status 0 structcov generate -o suite --function=gate
assert_contains "$STDOUT" 'gate: 1 open, 1 covered, 0 infeasible, 0 unknown; 1 test'
make -s -C suite check >log
structcov report --format=json -o report.json
assert_figures report.json gate mcdc=2/2
assert_figures report.json "" function=2/2
printf '\xef\xbb\xbf# ranges\r\n[gate]\r\nb in 600..1000\r\n' >ranges
assert_status 0 structcov generate -o suite --function=gate --preconditions=ranges
assert_contains "$STDOUT" '0 covered, 1 infeasible'
assert_contains "$(<suite/proposed.justifications)" 'b in 600..1000'
assert_no_file suite/gate_tests.h
printf '[gate]\nc > 1\n' >ranges
assert_status 2 structcov generate -o suite --preconditions=ranges
assert_contains "$STDERR" 'ranges:2: '
