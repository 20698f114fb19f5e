#!/bin/bash
# crosscheck agrees with gcov, explains the known differences, and shows a wrong figure.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/sabotage.sh
. "$ROOT/testsuite/data/sabotage.sh"
cases=$ROOT/testsuite/cases
coverage=(--coverage)
(($(compiler_major) < 14)) || coverage+=(-fcondition-coverage)

# measure CASE [OPTION...]
measure() {
  covcc "${coverage[@]}" "${@:2}" "$cases/$1.c" -o "$1"
  "./$1"
}

for name in leap_year switch_cases exit_in_callee unused_inline superloop masked_in_loop; do
  measure "$name"
done
assert_status 0 structcov crosscheck --all
assert_contains "$STDOUT" "unused_inline.c:4: no-code: function"
assert_contains "$STDOUT" "other-runs: control was entered, but gcov counts 0"
assert_lacks "$STDOUT" disagreement
if [[ -n ${coverage[1]:-} ]]; then
  assert_contains "$STDOUT" "masked_in_loop.c:5: masked-credit: only gcov saw \`low\` true"
else
  assert_contains "$STDOUT" "decisions are not compared"
fi
assert_status 2 structcov crosscheck --gcov ./missing
assert_contains "$STDERR" "./missing does not run as a gcov"

enter failed
covcc "${coverage[@]}" "$cases/leap_year.c" -o leap
assert_status 1 structcov run --test leap -- sh -c './leap; exit 1'
assert_status 0 structcov crosscheck --all
assert_contains "$STDOUT" "other-runs: is_leap was not entered, but gcov counts 4"

enter refused
covcc "$cases/leap_year.c" -o leap
assert_status 2 structcov crosscheck
assert_contains "$STDERR" "--coverage"
enter optimised
measure leap_year -O2
assert_status 2 structcov crosscheck
assert_contains "$STDERR" "build it with -O0"

sabotage hop
enter lost
measure dead_after_goto -B"$SCRATCH/lost/"
assert_status 1 structcov crosscheck
assert_contains "$STDOUT" "dead_after_goto.c:11: disagreement: the line did not run, but gcov counts 1"
enter invented
measure dead_after_goto -B"$SCRATCH/invented/"
assert_status 1 structcov crosscheck
assert_contains "$STDOUT" "dead_after_goto.c:6: disagreement: the line ran, but gcov counts 0"
[[ -z ${coverage[1]:-} ]] || assert_contains "$STDOUT" "disagreement: only structcov saw \`early\` true"
