#!/bin/bash
# No export shows what is justified or unmeasured as tested.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require jq xmllint
cat >states.c <<'EOF'
int spare(int n) {
  return n > 0 && n < 9;
}
__attribute__((no_structcov)) int hidden(void) {
  return 0;
}
int main(void) { return hidden(); }
EOF
covcc states.c -o states
./states
for format in lcov gcov gcov-json cobertura sonarqube; do
  structcov report --format=$format -o before.$format
done
assert_equal "DA:1,0 DA:2,0 DA:4,0 DA:5,0 DA:7,1" "$(grep ^DA before.lcov | xargs)"

structcov justify spare --rule=function --category=deactivated --reason='Another model uses it' \
  --author=author --approver=approver
for format in lcov gcov gcov-json cobertura sonarqube; do
  structcov report --format=$format -o after.$format
  assert_same_files before.$format after.$format
done

structcov report --format=junit -o junit.xml
assert_equal skipped "$(xpath junit.xml 'name(//testcase[@name="spare: mcdc"]/*)')"
assert_equal error "$(xpath junit.xml 'name(//testcase[@name="hidden: statement"]/*)')"

assert_status 0 structcov report --format=markdown
assert_contains "$STDOUT" '| statement | 1/3 | 1 | 1 | 0 | - |'
assert_contains "$STDOUT" 'unmeasured in hidden'
assert_lacks "$STDOUT" 'in spare'
assert_equal hidden "$(structcov report --format=sarif |
  jq -r '[.runs[0].results[].locations[0].logicalLocations[0].name] | unique[]')"
