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
