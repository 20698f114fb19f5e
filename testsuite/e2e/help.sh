#!/bin/bash
# Every command has a --help with an example of that command, and a row in docs/commands.md.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

assert_status 0 structcov --help
assert_contains "$STDOUT" $'\nExample:\n'
mapfile -t commands < <(sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p' <<<"$STDOUT")
assert_contains "${commands[*]}" "run report"

check_command() {
  local option
  assert_status 0 structcov "$1" --help
  assert_lacks "$STDOUT" "OPTION?"
  assert_contains "$STDOUT" $'\nExample:\n'
  local options=${STDOUT%%$'\nExample:\n'*} example=${STDOUT#*$'\nExample:\n'}
  assert_contains "$example" "structcov $1"
  while read -r option; do
    assert_contains "$options" " $option"
  done < <(grep -oP "structcov $1\\K( [^ |;&']+)*" <<<"$example" | sed 's/ -- .*//' |
    grep -oP ' \K--[a-z-]+' || true)
  grep -q "^| \[\`$1\`\]" "$ROOT/docs/commands.md" || fail "docs/commands.md does not list $1"
}
check_each check_command "${commands[@]}"
