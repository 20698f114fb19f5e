#!/bin/bash
# A justification counts only while it is approved and its function is what was reviewed.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit
require git jq

why=(--category=defensive --reason='The caller checks it' --author=author)
approved=("${why[@]}" --approver=reviewer)

# measure ARGUMENT...: builds and runs afresh.
measure() {
  rm -rf structcov-runs ./*.scov.xml
  covcc "$@" -o program
  ./program >/dev/null
}

# assert_tally CRITERION COVERED+JUSTIFIED/TOTAL [OPTION...]
assert_tally() {
  assert_equal "$2" "$(structcov report --format=json "${@:3}" 2>/dev/null |
    jq -r --arg c "$1" '.totals[$c] | "\(.covered)+\(.justified)/\(.total)"')" "$1"
}

enter one
cat >both.c <<'EOF'
int both(int a, int b, int c) { return a && b && c; }
int main(int argc, char **argv) {
  return both(0, 0, 0) + both(1, 0, 0) + !both(1, 1, 1) + both(argc - 1, 1, 0);
}
EOF
measure both.c
assert_contains "$(structcov explain both)" 'structcov justify both.c:both@mcdc.0.2.0 '
assert_status 2 structcov justify both.c:1:50 "${why[@]}"
assert_contains "$STDERR" both.c:both@masking.0.2.0
assert_status 2 structcov justify both@mcdc.0.0.0 "${why[@]}"
assert_status 2 structcov justify both@mcdc.0.2.0 "${why[@]}" --category=lazy
assert_status 2 structcov justify both@mcdc.0.2.0 "${why[@]}" --reason=' '
assert_status 2 structcov justify both@mcdc.0.2.0 "${why[@]}" --approver=TBD
assert_no_file structcov.justifications

structcov justify both.c:1:50 --criterion=mcdc "${why[@]}" --reason=$'a = b; # c\napprover = me'
# Projects have stored seals, so they keep their values.
assert_contains "$(<structcov.justifications)" 18649406e5c614b3e510f06971d73110-fd4858f580b291d8
assert_status 1 structcov check --min mcdc=100
assert_contains "$STDOUT" 'is not approved'
sed -i 's/^category/# from the review\n&/' structcov.justifications
structcov justify both.c:1 --approver=reviewer
assert_contains "$(<structcov.justifications)" '# from the review'
assert_contains "$(structcov justify --list)" '# c approver = me (by author, approved by reviewer)'
assert_status 0 structcov check --min mcdc=100
assert_contains "$STDOUT" '2/3 (66.6%) and 1 justified'
assert_tally mcdc 2+1/3
assert_tally mcdc-masking 2+0/3
mkdir below
(cd below && assert_tally mcdc 2+1/3 ..)

cp structcov.justifications clean
{ printf '\xef\xbb\xbf' && sed 's/^approver/\tApprover/; s/$/\r/' clean; } >structcov.justifications
assert_tally mcdc 2+1/3
for nobody in '' TODO n/a '?' '<name>' '# later'; do
  sed "s|^approver.*|approver = $nobody|" clean >structcov.justifications
  assert_tally mcdc 2+0/3
done
for damage in s/^approver/aprover/ '/^reason/d' '/^fingerprint/d' '/^author/p' 's/^\[both.c:/[/' \
  's/^version = 1/version = 2/' 's/^about/<<<<<<< &/'; do
  sed "$damage" clean >structcov.justifications
  assert_status 2 structcov check --min mcdc=0
  [[ $STDERR =~ structcov.justifications:[0-9]+: ]] || fail "no line in: $STDERR"
done
cp clean structcov.justifications

./program more
assert_tally mcdc 3+0/3
assert_status 0 structcov check --min mcdc=100
assert_contains "$STDERR" 'covered after all'

sed -i '1s|.*|int other;\n\nint both(int a, int b, int c)\n{\n  return a\&\&b\n \&\&c;\n}|' both.c
measure -O2 both.c
assert_tally mcdc 2+1/3
sed -i 's/&&c;/\&\&c > 0;/' both.c
measure both.c
assert_status 1 structcov check --min mcdc=100
assert_contains "$STDERR" 'stale'
assert_status 2 structcov justify both --approver=reviewer
structcov justify both@mcdc.0.2.0 "${approved[@]}"
assert_equal 1 "$(grep -c '^\[' structcov.justifications)"
assert_tally mcdc 2+1/3
structcov justify both --remove
assert_tally mcdc 2+0/3

# Proposals are read only when asked for, and approve nothing themselves.
structcov justify both@mcdc.0.2.0 "${approved[@]}"
mv structcov.justifications below/proposed.justifications
assert_equal 'no justifications' "$(structcov justify --list)"
assert_status 1 structcov check --min mcdc=100 --proposals below
assert_contains "$STDERR" unapproved
structcov justify . --proposals below --approver=reviewer
assert_tally mcdc 2+1/3

# Entries of two branches survive git's union merge, and commands at once lose none.
git init -q .
git config user.name author && git config user.email author@example.com
echo 'structcov.justifications merge=union' >.gitattributes
git add .gitattributes structcov.justifications && git commit -qm base
git checkout -qb left
structcov justify both@value.0.2.0 "${approved[@]}" && git commit -qam left
git checkout -qb right HEAD~
structcov justify both@outcome.0.0.0 "${approved[@]}" 2>/dev/null && fail 'that one is covered'
structcov justify both --rule=function "${approved[@]}" --criterion=edge && git commit -qam right
structcov justify both@masking.0.2.0 "${approved[@]}" && git commit -qam right
git merge -q --no-edit left
assert_equal 4 "$(structcov justify --list | grep -c ': fresh:')"
rm structcov.justifications
for name in mcdc masking value; do
  structcov justify "both@$name.0.2.0" --category=analysis --reason=reviewed &
done
wait
assert_equal 3 "$(grep -c '^author = author' structcov.justifications)"

# Every kind of obligation has the same name at every -O.
enter levels
cp "$ROOT/testsuite/cases/average.c" .
sed 's/\bmain *(/unused_main(/' "$ROOT/testsuite/cases/members.c" >members.c
all=-fplugin-arg-structcov-criteria=all
measure $all average.c members.c
structcov justify . --all "${approved[@]}" >/dev/null
for level in -O2 -Os; do
  measure $all $level average.c members.c
  assert_status 0 structcov check --min all-du-paths=100 --min prime-path=100 --min edge=100 --dal A
  assert_equal '' "$STDERR"
done

# The same tokens under another declaration have other pairs.
enter meaning
cat >flow.c <<'EOF'
void touch(int *p) { (void)p; }
int flow(int a) { int v = a; if (a) touch(&v); return v; }
int main(void) { return flow(0); }
EOF
measure flow.c
structcov justify flow --criterion=all-uses --all "${approved[@]}"
sed -i '1s/int/const int/' flow.c
measure flow.c
assert_contains "$(structcov justify --list)" stale

enter rules
cat >rules.c <<'EOF'
#define FITTED 1
int sensor(int a) { return FITTED && a; }
int never(int a) { return FITTED && a; }
int sum(void) { int s = 0, t = 1; for (int i = 0; i < 2; i++) s += i; return s * t; }
int main(void) { return sensor(0) + !sensor(1) + !sum(); }
EOF
measure $all rules.c
structcov justify . --rule=constant-conditions "${approved[@]}"
assert_tally mcdc 2+2/5
assert_tally condition 5+1/10
structcov justify never --rule=function --criterion=statement "${approved[@]}"
assert_status 0 structcov check --min statement=100
assert_status 1 structcov check --min function=100
structcov justify never --rule=function "${approved[@]}"
assert_status 0 structcov check --asil D

du_paths() {
  structcov report --format=json "${@:2}" |
    jq ".functions[] | select(.name == \"sum\").criteria[\"all-du-paths\"].$1"
}
gain=$(($(du_paths covered --tour=sidetrip) - $(du_paths covered)))
((gain > 0)) || fail 'no du-path needs a sidetrip'
structcov justify sum --rule=sidetrips "${approved[@]}"
assert_equal "$gain" "$(du_paths justified)"
assert_status 1 structcov check --min path=0
structcov justify sum --rule=unmeasured "${approved[@]}"
assert_status 0 structcov check --min path=0
sed -i 's/i < 2/i < 3/' rules.c
measure $all rules.c
assert_status 1 structcov check --min path=0

enter signature
echo 'int sign(int a) { return a < 0 ? 1 : 0; } int main(void) { return sign(0); }' >sign.c
measure sign.c
structcov justify sign@mcdc.0.0.0 "${approved[@]}"
assert_tally mcdc 0+1/1
sed -i 's/int a/char a/' sign.c
measure sign.c
assert_tally mcdc 0+0/1
