#!/bin/bash
# Units come from the copies in compiled files, and those of old builds stay out.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/builds/lib.sh
. "$ROOT/testsuite/data/builds/lib.sh"
require ccache

export CCACHE_DIR=$SCRATCH/cache CC="ccache $CC" CXX="ccache $CXX"

# Builds again from nothing but the cache. Sidecar files stay as they are.
build_from_cache() {
  rm -f ./*.o ./*.a program
  ccache --zero-stats >/dev/null
  build_tree "$@"
  assert_equal 0 "$(ccache --print-stats | awk '$1 == "cache_miss" { print $2 }')" misses
}

for option in -flto -O2; do
  new_tree cached
  build_tree CFLAGS="$CFLAGS $option"
  rm ./*.scov.xml
  build_from_cache CFLAGS="$CFLAGS $option"
  assert_no_file door.scov.xml
  ./program
  assert_whole .
  rm ./*.o
  assert_whole .
done

# With only an archive to go by, an edit is refused, and a deleted source is named.
cp ../lib/unused.c saved
echo >>../lib/unused.c
assert_status 2 structcov report
assert_contains "$STDERR" "unused.c changed after it was compiled"
rm ../lib/unused.c
assert_listed "door main main"
assert_contains "$STDERR" "unused.c is not measured: only an out-of-date archive or program"

# The sidecar file of another build lies beside the restored object.
new_tree stale
build_tree
covcc -DEXTRA -c ../lib/door.c
assert_listed "door extra main main unused"
build_from_cache
./program
assert_whole .
cp ../lib/door.c saved
echo 'void hit_edited(void) {}' >>../lib/door.c
build_tree
cp program old-program
cp libdoor.a old.a
cp saved ../lib/door.c
build_from_cache
touch door.scov.xml old-program
assert_whole .

# An edit that the preprocessor hides must not get the old object back.
sed -i '1s|$| /* edited */|' ../lib/door.c ../lib/door.h
rm -r structcov-runs ./*.o
build_tree
./program
assert_whole .

# Objects that were compiled in another folder, which still exists.
export CCACHE_BASEDIR=$SCRATCH CCACHE_DIR=$SCRATCH/shared-cache
new_tree first
build_tree
new_tree second
build_from_cache
./program
cd ..
assert_whole .
assert_equal lib/door.c "$(jq -r '.functions[0].file' <<<"$STDOUT")"

# Scripts and other compilers' files are passed over, and a damaged copy is refused.
cd build
echo true >script && chmod +x script
: >empty.o
assert_whole .
objcopy --dump-section .structcov.sidecars=copy unused.o
truncate -s -1 copy
objcopy --update-section .structcov.sidecars=copy unused.o
assert_status 2 structcov report
assert_contains "$STDERR" "sidecar in unused.o is damaged"
