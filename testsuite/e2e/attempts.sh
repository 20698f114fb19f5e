#!/bin/bash
# structcov run and structcov merge: only a test's latest attempt counts, if it passed.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/runs/lib.sh
. "$ROOT/testsuite/data/runs/lib.sh"

covcc -I"$ROOT/runtime" "$DATA/steps.c" -o steps -pthread -ldl
mkdir lib
echo 'void hit_library(void) {}' >lib/library.c
covcc -shared -fPIC lib/library.c -o lib/library.so
forget() { rm -rf structcov-runs lib/structcov-runs; }

structcov run --test one -- ./steps a
structcov run --test 'two/../<&>' -- ./steps c
assert_hit "a c"
assert_status 7 structcov run --test one -- ./steps b fail
assert_hit c
structcov run --test one -- ./steps thread
assert_hit "c thread"
assert_equal 2 "$(count_runs structcov-runs)" "files after reruns"
assert_status 137 structcov run --test one -- ./steps b kill
assert_hit c

# A failure before any program ran withdraws the earlier pass too.
structcov run --test one -- ./steps a
assert_status 1 structcov run --test one -- false
assert_contains "$STDERR" "recorded no hits"
assert_hit c

# One verdict covers every program and library of the command.
forget
# shellcheck disable=SC2016
several='./steps a && cd / && "$0/steps" b library "$0/lib/library.so"'
structcov run --test several -- sh -c "$several" "$PWD"
assert_hit "a b library"
assert_status 3 structcov run --test several -- sh -c "$several; exit 3" "$PWD"
structcov run --test other -- ./steps c
assert_hit c

# A request to end is passed on. If structcov itself is killed, the attempt has no verdict.
for signal in TERM KILL KILL; do
  rm -f ready go ended
  structcov run --test several -- ./steps a touch ready await go touch ended &
  await ready
  kill -$signal $!
  assert_status $((128 + $(kill -l $signal))) wait $!
  touch go
  [[ $signal == TERM ]] || await ended
  assert_hit c
done
structcov run --test several -- ./steps b
assert_hit "b c"

# A process that outlives the command keeps its file.
forget
rm ready go ended
structcov run --test daemon -- \
  sh -c './steps a touch ready await go b touch ended & until [ -e ready ]; do sleep 0.01; done'
touch go
await ended
assert_hit "a b"

# There is no shell, and the command's arguments are its own.
# shellcheck disable=SC2016
assert_status 0 structcov run --test words -- printf '%s|' '$HOME' 'a b' -- --test ''
# shellcheck disable=SC2016
assert_equal '$HOME|a b|--|--test||' "$STDOUT"
assert_status 2 structcov run --test missing -- ./missing
assert_contains "$STDERR" "cannot run ./missing"
assert_status 2 structcov run -- true
assert_status 2 structcov run --test nothing

# Shards merge in any order, and a later failure in one withdraws a pass in another.
forget
STRUCTCOV_DIR=x structcov run --test one -- ./steps a
STRUCTCOV_DIR=x ./steps thread
STRUCTCOV_DIR=y STRUCTCOV_TEST=named ./steps b
STRUCTCOV_DIR=z assert_status 7 structcov run --test one -- ./steps c fail
structcov merge -o xy.scov x y
structcov merge -o all.scov z xy.scov z
structcov merge -o again.scov all.scov y x
cmp all.scov again.scov
assert_hit "a b thread" ./*.scov.xml xy.scov
assert_hit "b thread" ./*.scov.xml all.scov
assert_status 2 structcov merge -o none.scov lib
assert_status 2 structcov merge x
assert_status 2 structcov merge -o all.txt x
assert_status 2 structcov merge --all
assert_status 2 structcov merge -o all.scov missing
assert_status 2 structcov merge -o missing/all.scov x

# A stray byte among the hits is refused, also in a run that would not count.
forget
./steps a
damage() { printf '\7' | dd of="$1" bs=1 seek=$(($(stat -c %s "$1") - 1)) conv=notrunc status=none; }
export -f damage
damage structcov-runs/*.scov
assert_status 2 structcov merge -o all.scov structcov-runs
assert_contains "$STDERR" 'bytes that no probe stores'
covcc -I"$ROOT/runtime" -O1 "$DATA/steps.c" -o steps -pthread -ldl
assert_status 2 structcov report steps structcov-runs
assert_contains "$STDERR" 'bytes that no probe stores'

# unrecorded STATUS SCRIPT: a verdict that cannot be recorded never looks like a pass.
unrecorded() {
  assert_status "$1" structcov run --test one -- bash -c "$2"
  assert_contains "$STDERR" "the verdict of test 'one' is not recorded"
  forget
}
forget
unrecorded 2 './steps a && damage structcov-runs/*.scov'
# shellcheck disable=SC2016
journal='"${STRUCTCOV_ATTEMPT#*:*:}"'
unrecorded 2 "rm $journal"
unrecorded 3 'touch structcov-runs; exit 3'
structcov run --test one -- ./steps a
for run in structcov-runs/*.scov; do rm "$run" && mkdir "$run"; done
unrecorded 2 './steps a'

# A journal may name a file twice, or one that is gone.
STRUCTCOV_DIR=$PWD/structcov-runs structcov run --test one -- bash -c \
  "./steps a && cp $journal copy && cat copy >>$journal && printf 'gone\\0' >>$journal"
assert_hit a steps structcov-runs
assert_equal 1 "$(count_runs structcov-runs)"

# An empty variable is no folder and no name.
STRUCTCOV_DIR='' assert_status 1 structcov run --test one -- false
assert_hit '' steps structcov-runs
STRUCTCOV_DIR=chosen assert_status 1 structcov run --test one -- false
assert_equal 1 "$(count_runs chosen)"
STRUCTCOV_TEST='' assert_status 2 structcov run -- true
assert_status 2 structcov run --test "$(printf '%4096s' '')" -- true
assert_contains "$STDERR" 'at most 4095 bytes'
assert_status 2 structcov run --tests one -- true
TMPDIR=missing assert_status 2 structcov run --test one -- true

# The terminal sends its signals to the command itself, so they are not passed on as well.
rm -f ready go
{
  await ready
  printf '\3'
  until grep -q '\^C' screen; do sleep 0.01; done
  touch go
} | SHELL=/bin/sh script -qefc \
  'exec env --default-signal=INT structcov run --test one -- setsid ./steps b touch ready await go' screen
assert_hit b steps structcov-runs
