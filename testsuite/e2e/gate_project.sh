#!/bin/bash
# The standards' levels, the project file and baselines.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit

mkdir src legacy
echo 'int door(int a, int b) { if (a && b) return 1; return 0; }' >src/door.c
echo 'int old(int a) { int r = 0; if (a) r = 1; return r; }' >legacy/old.c
write_tests() { echo "int door(int, int), old(int); int main(void) { $1; return 0; }" >main.c; }
write_tests 'door(1, 1); door(0, 0); old(1)'
build_and_run src/door.c legacy/old.c main.c

assert_status 0 structcov check --asil a
assert_contains "$STDOUT" 'note ASIL A, Branch coverage (+)'
assert_status 1 structcov check --asil ASIL-B
assert_contains "$STDOUT" 'legacy/old.c:1:33: not covered'
assert_status 1 structcov check --asil B --asil A
assert_status 1 structcov check --dal C
assert_contains "$STDOUT" 'coupling: no unit measures it'
assert_status 2 structcov check --asil QM
assert_status 2 structcov check --dal D

printf '\xef\xbb\xbf# gate\r\nASIL: "A" # for now\r\n\r\n' >structcov.ini
printf '[Minimum ./src/]\r\n\tBranch = 100 %%\r\n' >>structcov.ini
assert_status 0 structcov check
assert_contains "$STDOUT" 'ok   branch in ./src/: 2/2'
printf '[minimum legacy/*.c]\nbranch = 51\n' >>structcov.ini
(cd src && assert_status 1 structcov check ..)
for mistake in 'asill = D' 'asil = E' 'mcdc = 100' '[minimun]' 'mcdc 100' 'tests = a,,b' \
  '[minimum]\nmdcd = 100' '[minimum]\nmcdc =' '[minimum]\nmcdc = 9,5' '[minimum]\nasil = D' \
  '[minimum]\nmcdc = 100\nMCDC = 0' '[minimum scr]\nmcdc = 100' 'mcdc-variant = mask' \
  'version = 2' 'junit = a.xml,' '= D' '[minimum' 'tests = \xff' \
  "[minimum]$(printf '\\nkey%d = 1' {0..100})"; do
  printf '# title\n%b\n' "$mistake" >structcov.ini
  assert_status 2 structcov check --min function=0
  assert_contains "$STDERR" "structcov.ini:$(wc -l <structcov.ini): "
done
cat >structcov.ini <<'EOF'
; Each level is judged once.
version = 1
asil = A ; for now
dal = C
mcdc-variant = unique-cause
[minimum] # everywhere
function = 100
[minimum .]
exit = 100
EOF
assert_status 1 structcov check --asil A
assert_equal 1 "$(grep -c 'ASIL A, Statement' <<<"$STDOUT")"
assert_contains "$STDOUT" 'coupling: no unit measures it'
assert_contains "$STDOUT" 'ok   function: 3/3'
assert_contains "$STDOUT" 'ok   exit in .: 4/4'

# The evidence gives each minimum the gate's verdict.
printf '[minimum]\nbranch = 100\npath = 0\n[minimum src]\nbranch = 100\n' >structcov.ini
minimums_met() { structcov report --format=evidence-xml --dal C "$@" | grep -oP '<minimum .*met="\K\w+' | xargs; }
assert_equal 'false false true' "$(minimums_met)"
printf '[minimum]\nbranch = 0\n' >structcov.ini
assert_equal false "$(minimums_met ./*.scov.xml)" 'without a run'

mkdir $'\xff'
echo 'junit = results.xml' >$'\xff/structcov.ini'
echo '<testcase name="none"/>' >$'\xff/results.xml'
assert_status 0 structcov check --project $'\xff/structcov.ini' --min function=100

echo 'mcdc-variant = masking' >structcov.ini
assert_status 1 structcov check --asil D
assert_contains "$STDOUT" 'mcdc-masking: 1/3'
rm structcov.ini
assert_status 2 structcov check --project missing.ini --min function=0

write_tests 'door(1, 1); door(0, 0); old(1); old(0)'
build_and_run src/door.c legacy/old.c main.c
assert_status 0 structcov check --asil C
assert_status 1 structcov check --asil D
structcov report --format=json -o before.json
assert_status 0 structcov check --baseline before.json
echo '{"version": 1}' >empty.json
assert_status 2 structcov check --baseline empty.json
assert_status 2 structcov check --baseline main.c
assert_status 2 structcov check --baseline before.json --diff HEAD
assert_contains "$STDERR" 'needs a threshold'
assert_status 2 structcov check --minimum mcdc=100
assert_status 2 sh -c 'structcov check --asil C >/dev/full'
assert_status 2 structcov check --asil C --tour=detour
assert_contains "$STDERR" 'direct or sidetrip'
assert_status 2 structcov check --asil C --tour=sidetrip
assert_contains "$STDERR" 'no unit records sidetrips'

# A gain elsewhere hides no lost test, and the sources may have been edited.
sed -i '1i /* edited */' legacy/old.c
write_tests 'door(1, 1); door(0, 0); door(1, 0); old(1)'
build_and_run src/door.c legacy/old.c main.c
assert_status 1 structcov check --baseline before.json --min mcdc=0
assert_contains "$STDOUT" 'legacy/old.c:2:5: mcdc dropped in old: 0/1, was 1/1'
assert_status 0 structcov check --baseline before.json --min statement=0

# Deleting tested code is no drop, but leaving it out of the build is.
echo 'int door(int, int); int main(void) { return !door(1, 1) + door(0, 0); }' >main.c
build_and_run src/door.c main.c
assert_status 1 structcov check --baseline before.json
assert_contains "$STDOUT" 'legacy/old.c:1:1: not measured'
rm legacy/old.c
assert_status 0 structcov check --baseline before.json
echo 'int added(int a) { return a ? 1 : 2; }' >>src/door.c
build_and_run src/door.c main.c
assert_status 1 structcov check --baseline before.json
assert_contains "$STDOUT" 'in added, which is new'

# No condition is left to show, but a case is never taken.
enter verdict
echo 'int main(int n, char **v) { switch (n) { case 1: return 0; default: return 1; } }' >cases.c
build_and_run cases.c
assert_status 1 structcov check --asil D
assert_contains "$STDOUT" 'FAIL ASIL D, MC/DC'

# A lost sidecar would shrink the total.
enter lost
mkdir kept lost
echo 'int main(void) { return 0; }' >main.c
echo 'int untested(int a) { return a && a > 2; }' >untested.c
covcc -c main.c -o kept/main.o
covcc -c untested.c -o lost/untested.o
covcc kept/main.o lost/untested.o -o program
./program
assert_status 1 structcov check --min statement=100 kept structcov-runs
assert_contains "$STDOUT" 'untested.c:1:1: not measured'
assert_status 0 structcov report --format=evidence --asil A kept structcov-runs
assert_contains "$STDOUT" 'files that ran have no sidecar: 1'
assert_contains "$STDOUT" 'targets are <span class="bad">NOT MET'
echo 'not-built = other.c' >structcov.ini
assert_status 1 structcov check --min statement=100 kept structcov-runs
echo 'not-built = untested.c' >structcov.ini
assert_status 0 structcov check --min statement=100 kept structcov-runs
rm structcov.ini untested.c
assert_status 0 structcov check --min statement=100 kept structcov-runs

# A source whose whole folder is missing may only have moved.
echo 'int untested(void) { return 0; }' >lost/untested.c
covcc kept/main.o lost/untested.c -o lost/program
STRUCTCOV_DIR=structcov-runs lost/program
rm -r lost
assert_status 1 structcov check --min statement=100 kept structcov-runs
assert_contains "$STDOUT" 'lost/untested.c:1:1: not measured'

# Justifications in a subfolder do not hide the project file.
enter nested
mkdir part
echo 'asil = D' >structcov.ini
cd part
echo 'version = 1' >structcov.justifications
echo 'int main(int n, char **v) { return n > 1 && v[1]; }' >main.c
build_and_run main.c
assert_status 1 structcov check --min function=100
assert_contains "$STDOUT" 'FAIL ASIL D'

# A name that is still to come approves nothing, however it is worded.
for approver in 'TBD (safety team)' 'to be approved' 'Pending review' 'not yet' unknown; do
  assert_status 2 structcov justify main --rule=function --category=analysis --reason=Reviewed \
    --author=Developer --approver="$approver"
  assert_contains "$STDERR" approver
done
