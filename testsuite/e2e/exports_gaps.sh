#!/bin/bash
# Markdown and SARIF tell the gaps of a change in the words of explain, within their limits.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git jq xmllint

enter door
door_project
gap=$(structcov explain --criterion=mcdc src/door.c:2 | sed -n 1,5p)
assert_contains "$gap" 'need  open: F   speed > 200: T   locked: T'
assert_contains "$(cd build && structcov report --format=markdown)" "$gap"
structcov report --format=sarif -o ../all.sarif
assert_equal "$gap" "$(jq -r '.runs[0].results[0].message.text' ../all.sarif)"
assert_equal true "$(jq '[.runs[0].results[].partialFingerprints] | length == (unique | length)' ../all.sarif)"

assert_status 0 structcov report --format=markdown --diff HEAD
assert_contains "$STDOUT" 'touches 0 of 5 functions'
assert_lacks "$STDOUT" 'src/door.c'

# The edit moves every function, and changes one.
sed -i '1i /* doors */
s/return 20/return 21/' src/door.c
build_door
assert_status 0 structcov report --format=markdown --diff HEAD
assert_contains "$STDOUT" 'touches 1 of 5 functions'
assert_contains "$STDOUT" '| branch | 1/3 | 0 | 0 | 2 | 33.3% | 55.5% |'
assert_contains "$STDOUT" "src/door.c:13:3: not covered in gear: \`case 2\` of \`switch (n)\`"
assert_lacks "$STDOUT" 'in door'
assert_equal gear "$(structcov report --format=sarif --diff HEAD |
  jq -r '[.runs[0].results[].locations[0].logicalLocations[0].name] | unique[]')"
assert_equal "$(jq '[.runs[0].results[].partialFingerprints]' ../all.sarif)" \
  "$(structcov report --format=sarif | jq '[.runs[0].results[].partialFingerprints]')"

assert_status 2 structcov report --format=markdown --diff no-such-revision
assert_contains "$STDERR" no-such-revision
assert_status 2 structcov report --format=lcov --diff HEAD
assert_contains "$STDERR" 'markdown and sarif'

enter limits
many_gaps 5010
assert_status 0 structcov report --format=sarif
assert_equal 5000 "$(jq '.runs[0].results | length' <<<"$STDOUT")"
assert_contains "$(jq '.runs[0].invocations' <<<"$STDOUT")" '10 of 5010 gaps are left out'
assert_contains "$STDERR" '10 of 5010 gaps are left out'
structcov report --format=markdown -o comment.md
(($(wc -c <comment.md) < 65536)) || fail "the comment is too long for GitHub"
assert_contains "$(tail -n 1 comment.md)" "$((5010 - $(grep -c never_called comment.md))) of 5010 gaps are left out"
