#!/bin/bash
# The HTML report replaces only its own files, and a failure leaves the previous report whole.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

html() { structcov report --format=html "$@"; }
subfolders() { find "$1" -mindepth 1 -maxdepth 1 -name 'structcov-*' | wc -l; }

cp "$ROOT/testsuite/cases/leap_year.c" .
covcc leap_year.c -o leap

assert_status 2 html
assert_contains "$STDERR" "name it with -o"
assert_status 2 structcov report --graph=main
assert_contains "$STDERR" "need --format=html"
assert_status 2 html -o out --graph=mian
assert_contains "$STDERR" "--graph=mian matches no function"
assert_status 2 html -o out --gcov-counts
assert_no_file out
assert_status 2 html -o leap_year.c
assert_contains "$STDERR" "cannot write leap_year.c"

mkdir site
echo mine >site/index.html
assert_status 2 html -o site
assert_contains "$STDERR" "site/index.html is not a structcov report"
assert_equal mine "$(cat site/*)"

assert_status 0 html -o deep/out
assert_contains "$(<deep/out/index.html)" "no runs count"
first=$(echo deep/out/structcov-*)
mkdir deep/out/structcov-0123456789abcdef
for file in deep/out/{notes.js,structcov-0123456789abcdef/summary.js} "$first/0-9.js"; do
  echo mine >"$file"
done
./leap
html -o deep/out
assert_equal $'mine\nmine\nmine' \
  "$(cat deep/out/{notes.js,structcov-0123456789abcdef/summary.js} "$first"/*)"

# The same inputs give the same bytes, and restore a file that was lost.
html -o out
cp -r out before
rm out/*/summary.js
html -o out
diff -r before out

assert_status 2 env PATH=/nonexistent "$STRUCTCOV" report --format=html -o out --graph=main
assert_contains "$STDERR" graphviz
diff -r before out

# Killed, it leaves nothing behind. The pipe closes once its files are gone.
if (ulimit -c 0 -f 8 && html -o out) 2>&1 | cat >/dev/null; then fail "the size limit did not stop it"; fi
diff -r before out
mkdir stub temporary
# shellcheck disable=SC2016
printf '%s\n' '#!/bin/sh' 'ls "$TMPDIR" >seen' 'kill -KILL $PPID' >stub/dot
chmod +x stub/dot
if TMPDIR=$PWD/temporary PATH=$PWD/stub:$PATH html -o out --graph=main 2>&1 | cat >/dev/null; then
  fail "it was not killed"
fi
assert_contains "$(<seen)" structcov-
assert_equal "" "$(ls temporary)"
diff -r before out

# A power cut can leave a partial subfolder, which the next report removes.
mkdir out/structcov-partial-AbCdEf
cp out/*/summary.js out/structcov-partial-AbCdEf
html -o out
diff -r before out
