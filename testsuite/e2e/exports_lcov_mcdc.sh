#!/bin/bash
# lcov 2.3 finds the tracefile consistent, and the same MC/DC as the report.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git jq genhtml-2

assert_lcov_agrees() {
  structcov report --format=lcov -o lcov.info
  assert_status 0 genhtml-2 --branch-coverage --mcdc-coverage -o html lcov.info
  assert_contains "$STDOUT" "$(structcov report --format=json |
    jq -r '.totals.mcdc | "(\(2 * .covered) of \(2 * .total) MC/DCs)"')"
}

# Two decisions of one size share a line there.
enter door
door_project
assert_lcov_agrees

enter cases
for name in exit_in_callee gnu_extensions nested_ternary return_in_macro switch_cases token_pasting \
  unusual_jumps dead_after_goto; do
  cp "$ROOT/testsuite/cases/$name.c" .
  covcc -w "$name.c" -o "$name"
  "./$name"
done
assert_lcov_agrees
