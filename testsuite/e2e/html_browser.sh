#!/bin/bash
# The HTML report in Chromium. This builds the reports, and data/html/checks.js reads them.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
require chromium node=26 dot

enter examples
for name in brake average; do
  mkdir -p "src/$name"
  cp "$ROOT/examples/$name"/*.[ch] "src/$name"
  covcc --coverage '-fplugin-arg-structcov-exclude=*_test.c' -fplugin-arg-structcov-criteria=all \
    "src/$name"/*.c -o "$name"
  while read -ra arguments; do
    structcov run --test "${arguments[0]}" -- "./$name" "${arguments[@]}" >/dev/null
  done <"$ROOT/examples/$name/tests.txt"
done
structcov report --format=json -o report.json
structcov report --format=html -o html --graph='aver*' --gcov-counts

enter odd
{
  printf '\xef\xbb\xbfint odd(int a) { /* caf\xc3\xa9 \xe9 </script><img src=x> */ return a > 0 && a < 9; }\r\n'
  printf '#define BOTH(a) (a > 1 && a < 7)\rint both(int a) { return BOTH(a); }\n'
  printf 'int wide(int a) { /* %0300000d */ return a; }\n' 0
  printf 'int spare(void) { return 1; }\n'
  printf 'int part(int a) {\n#include "body.inc"\n}\n'
  for ((i = 0; i < 5000; i++)); do echo "/* filler $i */"; done
  printf 'int late(void) { return 2; }\n'
  printf '#line 2000000000 "grammar.y"\nint far(int a) { return a ? 1 : 2; }\n'
  printf '#line 7 "grammar.y"\nint main(void) { return !(odd(1) + both(3) + wide(1) + part(1)); }\n'
} >'a&<b>#.c'
echo 'return a + 1;' >body.inc
echo 'not what was compiled' >grammar.y
covcc 'a&<b>#.c' -o odd
structcov run --test '<img src=x>' -- ./odd
structcov justify spare --rule=function --category=deactivated --reason='<img src=x> is spare' \
  --author=author --approver=approver >/dev/null
structcov report --format=html -o html --graph='*'

cd ..
node "$ROOT/testsuite/data/html/checks.js"
