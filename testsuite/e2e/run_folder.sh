#!/bin/bash
# Where run files go, and what happens when they cannot be written or are damaged.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/runs/lib.sh
. "$ROOT/testsuite/data/runs/lib.sh"

"$TARGET_CC" -I"$ROOT/runtime" "$DATA/steps.c" -o plain -pthread -ldl
covcc -I"$ROOT/runtime" "$DATA/steps.c" -o steps -pthread -ldl
mkdir lib
echo 'void hit_library(void) {}' >lib/library.c
covcc -shared -fPIC lib/library.c -o lib/library.so
state=$(./plain state)

(cd lib && ../steps a library ./library.so)
assert_equal "1 1" "$(count_runs structcov-runs) $(count_runs lib/structcov-runs)" "files beside each"
assert_hit "a library"
assert_equal "$state" "$(./steps state)"
rm -r structcov-runs lib/structcov-runs

STRUCTCOV_DIR='new/my runs' ./steps chdir begin moved b passed
assert_no_file structcov-runs
assert_hit b
rm -r new

# unrecorded CAUSE COMMAND...: one line on stderr, and the program behaves as the plain one does.
unrecorded() {
  assert_status 7 "${@:2}" state library lib/library.so begin next a passed fail
  assert_equal "$state" "$STDOUT"
  assert_contains "$STDERR" "$1"
  assert_lacks "$STDERR" $'\n'
}
unrecorded "in the way" env STRUCTCOV_DIR=plain/runs ./steps
unrecorded "limit on file size" env STRUCTCOV_DIR=limited prlimit --fsize=2000 ./steps
assert_equal 0 "$(count_runs limited)" "files left by a failure"

mkdir small
on_mount() { unshare -rm sh -c "mount -t tmpfs -o $1 none small && exec \"\$@\"" - "${@:2}"; }
if on_mount size=4k true 2>/dev/null; then
  STRUCTCOV_DIR=small unrecorded "disk is full" on_mount size=4k ./steps
  STRUCTCOV_DIR=small unrecorded "not writable" on_mount ro ./steps
else
  echo "skipped the full and read-only disks: cannot mount a tmpfs"
fi

# Links are not followed.
mkdir elsewhere
ln -s elsewhere structcov-runs
assert_status 0 ./steps a
assert_contains "$STDERR" "symbolic link"
assert_equal 0 "$(count_runs elsewhere)"
rm structcov-runs
./steps a
name=$(echo structcov-runs/*)
mv "$name" elsewhere/target
cp elsewhere/target before
ln -s ../elsewhere/target "$name"
./steps b
cmp before elsewhere/target
rm "$name"
assert_hit b

if cp steps setgid && chgrp 1 setgid 2>/dev/null && chmod g+s setgid &&
  [[ $(findmnt -no OPTIONS -T .) != *nosuid* ]] && grep -q 'NoNewPrivs:.0' /proc/self/status; then
  STRUCTCOV_DIR=chosen ./setgid
  assert_no_file chosen
else
  echo "skipped the setgid program: cannot make one here"
fi

# A damaged file is refused by name, and neither blocks the program nor is overwritten by it.
rm -r structcov-runs
./steps a
name=$(echo structcov-runs/*)
cp "$name" whole
for offset in 40 2000 $(($(stat -c %s whole) - 1)); do
  printf '\1\2' | dd of="$name" bs=1 seek=$((offset - 1)) conv=notrunc status=none
  assert_status 2 structcov report
  assert_contains "$STDERR" "$name is damaged"
  cp whole "$name"
done
truncate -s -1 "$name"
./steps c
for verb in report "merge -o all.scov"; do
  # shellcheck disable=SC2086
  assert_status 2 structcov $verb
  assert_contains "$STDERR" "$name is damaged"
done
assert_no_file all.scov
rm "$name"
assert_hit c

# A rebuilt program takes no credit from older runs, even for the units that did not change.
enter rebuilt
echo 'void hit_old(void) {} void hit_new(void) {}' >same.c
for version in old new; do
  echo "void hit_$version(void); int main(void) { hit_$version(); }" >main.c
  covcc -c main.c same.c
  covcc main.o same.o -o program
  ./program
  assert_hit $version
done
