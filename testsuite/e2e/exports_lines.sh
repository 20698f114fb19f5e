#!/bin/bash
# The formats that think in lines agree with each other and with the report, and overstate nothing.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git jq xmllint

# Each prints the numbers of a file's fully covered lines.
covered_in_lcov() { sed -n "\|^SF:$1|,/^end/s/^DA:\(.*\),1$/\1/p" lcov; }
covered_in_gcov() { awk -F: -v file="$1" '$3 == "Source" { on = $4 == file } on && $1 ~ /^ *1$/ { print $2 + 0 }' gcov; }
covered_in_gcov-json() {
  jq --arg file "$1" '.files[] | select(.file == $file).lines[] | select(.unexecuted_block | not).line_number' gcov-json
}
covered_in_cobertura() { xpath cobertura "//class[@filename='$1']//line[@hits=1]/@number" | tr -dc '0-9\n'; }
covered_in_sonarqube() { xpath sonarqube "//file[@path='$1']/*[@covered='true']/@lineNumber" | tr -dc '0-9\n'; }

# assert_covered_lines FILE LINES
assert_covered_lines() {
  local format
  for format in lcov gcov gcov-json cobertura sonarqube; do
    structcov report --format=$format -o $format
    assert_equal "$2" "$("covered_in_$format" "$1" | xargs)" "$format"
  done
}

enter door
door_project
cd build # names still start at the top of the repository
assert_covered_lines src/door.c "1 2 3 5 8 9 11"

# Line 4 is `if (speed < 0) return 2;`, and the return never ran.
assert_contains "$(<gcov)" '1*:    4:  if (speed < 0) return 2;'
assert_contains "$(<gcov)" '#####:   13:    return 20;'
assert_contains "$(<gcov)" $'condition outcomes covered 5/6\ncondition  1 not covered (true)'
assert_equal "$(<../src/door.c)" "$(sed -n '/Source:src.main/q; s/^.\{9\}: *[1-9][0-9]*://p' gcov)"
assert_equal '[{"count":6,"covered":5,"not_covered_true":[1],"not_covered_false":[]}]' \
  "$(jq -c '.files[0].lines[] | select(.line_number == 2).conditions' gcov-json)"
assert_equal '50% (1/2)' "$(xpath cobertura 'string(//line[@number=4]/@condition-coverage)')"
assert_status 0 structcov report --format=lcov
assert_contains "$STDERR" '3 covered branches or functions'

structcov report --format=json -o report.json
assert_figures report.json "" mcdc=3/9 branch=5/9
assert_equal 5/9 "$(xpath sonarqube 'concat(sum(//@coveredBranches), "/", sum(//@branchesToCover))')"
assert_equal 5/9 "$(xpath cobertura 'concat(/*/@branches-covered, "/", /*/@branches-valid)')"
assert_equal 0.5555 "$(xpath cobertura 'string(/*/@branch-rate)')" "a rate is rounded down"
assert_contains "$(<lcov)" $'MCF:18\nMCH:6'

# A line is not covered while one variant of it has not run, or a decision on it was never made.
enter variants
cat >shared.h <<'EOF'
static inline int scale(int n) {
  return n * FACTOR;
}
int pick(int a, int b);
EOF
cat >a.c <<'EOF'
#define FACTOR 2
#include "shared.h"
int main(void) {
  return scale(0) + pick(0, 1);
}
EOF
printf '#define FACTOR 3\r\n#include "shared.h"\r\nint pick(int a, int b) {\r\n  return a && (b ? a : 2);\r\n}' >b.c
covcc a.c b.c -o variants
./variants
assert_covered_lines b.c 3
assert_contains "$(<gcov)" $'1:    3:int pick(int a, int b) {\n'
assert_equal "" "$(covered_in_lcov shared.h)"
assert_contains "$(<lcov)" $'DA:1,0\nDA:2,0'

# Any name stays text, also one that only #line gave.
enter names
printf '#line 7 "no <such> & \\"file\\"\\n.y"\nint main(void) {\n  return 0;\n}\n' >odd.c
covcc odd.c -o odd
./odd
for format in cobertura sonarqube junit; do
  structcov report --format=$format -o $format
  assert_equal 'no <such> & "file"\x0A.y' "$(xpath $format 'string(//@filename | //@path | //@file)')"
done
assert_contains "$(structcov report --format=gcov)" '1:    8:/*EOF*/'
