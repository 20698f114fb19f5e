#!/bin/bash
# What a baseline may hold, what counts as a drop from it, and how drops are told.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit
require jq

# against STATUS FILTER [OPTION...]: checks against base.json as the jq filter changes it.
against() {
  jq "$2" base.json >changed.json
  assert_status "$1" structcov check --baseline changed.json "${@:3}"
}

echo 'int half(int a) { return a ? 1 : 0; }' >half.c
echo 'int half(int); int main(void) { return half(0); }' >main.c
build_and_run half.c main.c
structcov report --format=json -o base.json

for flaw in '.version = 0' 'del(.functions)' '.functions = {}' 'del(.functions[0].name)' \
  '.functions[0].criteria = {}' 'del(.totals.branch.total)' '.totals.branch.covered = -1' \
  '.totals.branch.justified = -1' '.totals.branch.covered = 3' '.totals.branch.justified = 2' \
  '.totals.branch.total = 4294967296'; do
  against 2 "$flaw"
  assert_contains "$STDERR" 'changed.json is no report of version'
done
assert_status 2 structcov check --baseline missing.json
assert_contains "$STDERR" missing.json
{ printf '\xef\xbb\xbf' && cat base.json; } >marked.json
assert_status 0 structcov check --baseline marked.json

# Half the branches are taken. More gaps are a drop only with a smaller share.
against 1 '.totals.branch = {covered: 1, justified: 1, total: 2}'
assert_contains "$STDOUT" '1/2 covered or justified, was 2/2'
echo 'int more(int a) { return a ? 1 : 0; }' >more.c
echo 'int half(int), more(int); int main(void) { return half(0) + more(0); }' >main.c
build_and_run half.c more.c main.c
against 0 . --min branch=0
assert_contains "$STDOUT" 'ok   branch against the baseline: 2/4, was 1/2'
against 1 '.totals.branch = {covered: 2, justified: 0, total: 3}' --min branch=0

against 0 'del(.totals.branch)' --min branch=0
assert_contains "$STDOUT" 'note the baseline has no figure for branch'
build_and_run -fplugin-arg-structcov-criteria=mcdc half.c more.c main.c
against 1 .
assert_contains "$STDOUT" 'FAIL all-uses: no unit measures it any more'

# An excluded file has left the total, unless the project says that it is not built.
build_and_run -fplugin-arg-structcov-exclude=half.c half.c more.c main.c
against 1 . --min branch=0
assert_contains "$STDOUT" 'half.c:1:1: not measured: it is in the baseline'
echo 'not-built = half.c' >structcov.ini
against 0 . --min branch=0

enter many
printf 'int old%d(void) { return 0; }\n' {1..12} >many.c
echo "int main(void) { return $(printf 'old%d() + ' {1..12}) 0; }" >>many.c
build_and_run many.c
structcov report --format=json -o base.json
sed -i '$d' many.c
echo 'int tested(void) { return 0; } int main(void) { return tested(); }' >>many.c
printf 'int new%d(void) { return 0; }\n' {1..12} >>many.c
build_and_run many.c
against 1 . --min function=0
assert_equal 10 "$(grep -c 'dropped in old' <<<"$STDOUT")"
assert_contains "$STDOUT" '... and in 2 more functions'
assert_equal 10 "$(grep -c 'in new.*, which is new' <<<"$STDOUT")"
assert_lacks "$STDOUT" tested

# A path's minimum takes every function in it.
printf '[minimum many.c]\nfunction = 7\n' >structcov.ini
assert_status 0 structcov check
assert_contains "$STDOUT" 'function in many.c: 2/26'

# A function's variants are summed, and their drop is told once.
enter variants
echo 'static int scaled(void) { return SCALE; }' >scaled.h
echo -e '#define SCALE 0\n#include "scaled.h"\nint one(void) { return scaled(); }' >one.c
echo -e '#define SCALE 1\n#include "scaled.h"\nint two(void) { return scaled(); }' >two.c
echo 'int one(void), two(void); int main(void) { return one() * two(); }' >main.c
build_and_run one.c two.c main.c
structcov report --format=json -o base.json
sed -i 's/ \* two()//' main.c
build_and_run one.c two.c main.c
against 1 . --min function=0
assert_equal 1 "$(grep -c 'dropped in scaled: 1/2, was 2/2' <<<"$STDOUT")"
