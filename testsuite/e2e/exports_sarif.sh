#!/bin/bash
# The SARIF SDK's validator accepts the log, and refuses a spoiled one.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git jq sarif-multitool
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

enter project
git init -q
cat >'odd name#1.c' <<'EOF'
int (*table[1])(int);
int main(int argc, char **argv) { return argc > 5 && table[0](1) == '{' && argv[0][0] == "{0}"[0]; }
EOF
covcc ./*.c -o odd
./odd
assert_status 1 structcov run --test 'failing {1}' -- false
structcov report --format=sarif -o good.sarif
assert_equal odd%20name%231.c "$(jq -r '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri' good.sarif)"
jq 'del(.runs[0].results[0].message)' good.sarif >spoiled.sarif

sarif-multitool validate good.sarif spoiled.sarif --level Error -o findings.sarif >/dev/null || true
assert_equal spoiled.sarif "$(jq -r '[.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri
  | sub(".*/"; "")] | unique[]' findings.sarif)"
