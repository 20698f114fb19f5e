#!/bin/bash
# Files that people type mean the same with quotes, comments after values and any line ends.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/fuzz/project.sh
. "$ROOT/testsuite/fuzz/project.sh"

enter good
make_project
verdict() { structcov justify --list && { structcov check || true; } 2>&1; }
verdict >../wanted
assert_contains "$(<../wanted)" 'The caller checks it'

same_after() {
  enter copy && cp -a ../good/. .
  sed -Ei "$1" structcov.ini structcov.justifications
  verdict >../got
  assert_same_files ../wanted ../got
}
same_after 's/^([a-z-]+) = (.*)/\1 = "\2"/'
same_after "s/^([a-z-]+) = (.*)/\\1 = '\\2'/"
same_after 's/ = /\xc2\xa0=\xc2\xa0/; s/, / ,  /'
same_after 's/^\[.*/&  ; heading [1]/; s/^(version|category|criterion|fingerprint|mcdc).*/& # on \1/'

# Editing keeps those comments, and prose keeps its # and its inner quotes.
sed -i 's/^reason = .*/reason = "A" and ticket #12; see "B"/' structcov.justifications
structcov justify crowded --rule=function --approver=Reviewer
for kept in '; heading [1]' '# on version' '# on category' 'reason = "A" and ticket #12; see "B"'; do
  assert_contains "$(<structcov.justifications)" "$kept"
done

printf '[minimum\n' >structcov.ini
assert_status 2 structcov check
assert_contains "$STDERR" "structcov.ini:1: '[minimum' is neither"

enter preconditions
echo "int f(int c) { if (c == '#') return 1; return 0; } int main(void) { return f(1); }" >f.c
covcc f.c -o f
./f
printf '# Limits\r[f] # one function\rc\xc2\xa0!= %s; // never a comment\r' "'#'" >preconditions.txt
structcov generate --function f --preconditions preconditions.txt -o generated
assert_contains "$(<generated/proposed.justifications)" "c != '#'"
