#!/bin/bash
# Each kind of static slice, its cache, and the coverage of a slice.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

export XDG_CACHE_HOME=$SCRATCH/cache
cat >a.c <<'END'
struct totals { int sum, product; } totals;
int twice(int value);
int step(int mode, int a, int b) {
  int result = 0;
  if (mode == 2)
    result = twice(a);
  else
    result = b;
  totals.sum = a + 1;
  totals.product = twice(b);
  return result;
}
int main(void) {
  int first = 3;
  int second = 4;
  step(2, first, second);
  return totals.sum - 4;
}
END
cat >b.c <<'END'
int twice(int value) {
  return 2 * value;
}
END
covcc a.c b.c -o program
./program

lines() {
  structcov slice --format=json "$@" | jq -r '[.lines[] | .file[:1] + "\(.line)"] | join(" ")'
}
sum="a3 a9 a13 a14 a16 a17"
assert_equal "$sum" "$(lines --backward a.c:17)" "one member, and one argument"
assert_equal "a3 a10 a13 a15 a16 b1 b2" "$(lines --backward a.c:10)" "the other call stays out"
assert_equal "a3 a9 a13 a14 a16" "$(lines --backward a.c:9:a)"
assert_equal "a3 a8 a10 a11 a15 a16 b1 b2" "$(lines --forward a.c:15)"
assert_equal "a3 a9 a14 a16 a17" "$(lines --forward a.c:14 --backward a.c:17)"
assert_equal "" "$(lines --forward a.c:15 --backward a.c:17)"
assert_contains "$(lines --backward a.c:11)" "a8"
assert_equal "a3 a5 a6 a11 a13 a14 a16 b1 b2" "$(lines --backward a.c:11 --assume 'mode == 2')"
assert_status 0 structcov slice --decompose a.c:11:result
assert_contains "$STDOUT" "*     4 |   int result = 0;"
assert_contains "$STDOUT" $'\n     14 |   int first = 3;'
assert_status 0 structcov slice --inputs --function=step
assert_equal "a.c:3: step
  output return: a, b, mode
  output totals.sum: a
  output totals.product: b
  condition a.c:5: mode" "$STDOUT"

refuses() {
  assert_status 2 structcov "${@:2}"
  assert_contains "$STDERR" "$1"
}
refuses "it uses a, totals" slice --backward a.c:9:b
refuses "no code" slice --backward a.c:2
refuses "no unit" slice --backward c.c:2
refuses "FILE:LINE" slice --backward a.c
refuses "give --backward" slice
refuses "meets the assumptions" slice --backward a.c:11 --assume 'a < 0 && a > 0'

for file in "$XDG_CACHE_HOME"/structcov/*; do
  dd if=/dev/zero of="$file" bs=1 seek=200 count=2000 conv=notrunc status=none
done
assert_equal "$sum" "$(lines --backward a.c:17)" "with a damaged cache"

structcov slice --backward a.c:17 --format=json -o sum.json
structcov report --slice sum.json --format=json -o report.json
assert_figures report.json "" statement=4/4 branch=0/0
assert_contains "$(jq .scope report.json)" "backward slice of a.c:17"
assert_status 1 structcov check --min statement=100
assert_status 0 structcov check --min statement=100 --slice sum.json
assert_contains "$STDOUT" "6 lines of sum.json"
assert_contains "$(structcov report --slice sum.json)" "6 lines of sum.json"
structcov report --slice sum.json --format=html -o html
assert_contains "$(<html/index.html)" "6 lines of sum.json"
refuses "limits only" report --slice sum.json --format=lcov
refuses "of a slice" check --baseline report.json

sed -i 's/a + 1/b/' a.c
covcc a.c b.c -o program
assert_equal "a3 a9 a13 a15 a16 a17" "$(lines --backward a.c:17)" "after an edit"
refuses "has changed" report --slice sum.json

enter unknown
cat >c.c <<'END'
void elsewhere(int);
int shared;
int main(void) {
  int input = 1;
  elsewhere(input);
  shared = 2;
  elsewhere(0);
  return shared;
}
END
covcc -c c.c
assert_contains "$(lines --backward c.c:8)" "c4 c5 c6 c7 c8"
assert_contains "$(structcov slice --backward c.c:8)" "no unit defines elsewhere"
assert_lacks "$(structcov slice --backward c.c:8 --library 'else*')" "no unit defines"
