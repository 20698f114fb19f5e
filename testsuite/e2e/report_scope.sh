#!/bin/bash
# Which obligations a slice's lines take in, and that its report is no baseline.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit
require jq

cat >main.c <<'EOF'
int main(int count, char **words) {
  if (count > 1 &&
      words[1][0])
    return 1;
  switch (count) {
  case 1:
    return 0;
  }
  return 2;
}
EOF
covcc main.c -o program
./program

# within LINE CRITERION=COVERED/TOTAL...
within() {
  echo "{\"lines\": [{\"file\": \"main.c\", \"line\": $1}]}" >slice.json
  structcov report --format=json --slice slice.json -o report.json
  assert_figures report.json '' "${@:2}"
}

# The first line of a decision or switch stands for all of it.
within 2 mcdc=0/2 branch=1/2 statement=1/1
within 3 mcdc=0/1 branch=0/0
within 5 mcdc=0/0 branch=1/2

# What is not listed could be on any line.
echo 'int other(int a) { return a; }' >other.c
covcc -fplugin-arg-structcov-criteria=mcdc -c other.c
within 9 statement=0/1 all-uses=0/1

assert_status 2 structcov check --baseline report.json
assert_contains "$STDERR" 'is the report of a slice'

# The gate judges only the slice. Its file may have a byte order mark, and name a source in two ways.
digest=$(sha256sum <main.c | cut -d ' ' -f 1)
printf '\xef\xbb\xbf{"version": 1, "description": "from count", "sha256": {"main.c": "%s"}, "lines": [
  {"file": "main.c", "line": 5}, {"file": "main.c", "line": 7}, {"file": "./main.c", "line": 2}]}' \
  "$digest" >slice.json
assert_status 0 structcov check --slice slice.json --min statement=100
assert_contains "$STDOUT" 'the 3 lines of slice.json count (from count)'
assert_contains "$STDOUT" 'statement: 3/3'
assert_status 2 structcov check --slice slice.json --baseline report.json
assert_contains "$STDERR" 'does not go with --slice'
assert_status 2 structcov check --slice missing.json --min statement=100
assert_contains "$STDERR" 'cannot read missing.json'

# refuses JSON MESSAGE
refuses() {
  echo "$1" >slice.json
  assert_status 2 structcov check --slice slice.json --min statement=100
  assert_contains "$STDERR" "$2"
}
refuses 'main.c:2' "slice.json:1: not a slice's JSON"
refuses '{"lines": []}' 'it has no "lines"'
refuses '{"version": 2, "lines": [{"file": "main.c", "line": 2}]}' 'not of version 1'
for line in '"2"' 0 4294967296; do
  refuses "{\"lines\": [{\"file\": \"main.c\", \"line\": $line}]}" 'entry 1 of "lines"'
done
refuses '{"lines": [{"file": "gone.c", "line": 2}]}' 'no unit was compiled from gone.c'
refuses '{"sha256": {"main.c": "0"}, "lines": [{"file": "main.c", "line": 2}]}' 'main.c has changed'

# A name that is not UTF-8 is known by its spelling in reports.
echo 'int odd(void) { return 0; }' >$'\xff.c'
covcc -c $'\xff.c'
printf '%s\n' '{"lines": [{"file": "\\xFF.c", "line": 1}]}' >slice.json
assert_status 1 structcov check --slice slice.json --min function=100
assert_contains "$STDOUT" 'function: 0/1'
