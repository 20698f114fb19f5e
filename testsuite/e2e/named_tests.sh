#!/bin/bash
# structcov.h and its adapters: several tests with verdicts in one process.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/runs/lib.sh
. "$ROOT/testsuite/data/runs/lib.sh"

covcc -I"$ROOT/runtime" "$DATA/steps.c" -o steps -pthread -ldl
echo 'void hit_library(void) {}' >library.c
covcc -shared -fPIC library.c -o library.so

./steps begin one a passed begin two b failed thread
assert_hit "a thread"
./steps begin one c passed begin two b failed
assert_hit "c thread"
assert_equal 3 "$(count_runs structcov-runs)" "files after a rerun"

# A test that crashes has no verdict; those before it keep theirs.
rm -r structcov-runs
assert_status 137 structcov run --test all -- ./steps c begin one a passed begin two b kill
assert_hit a

# Libraries follow the test, whether they were loaded before it or during it.
for preload in "" "$PWD/library.so"; do
  rm -r structcov-runs
  LD_PRELOAD=$preload ./steps begin one library ./library.so failed
  assert_hit ""
  LD_PRELOAD=$preload ./steps begin two library ./library.so passed
  assert_hit library
done

# A program that a test starts shares its verdict, and one that is started afterwards does not.
cp steps child
for wrapper in env "structcov run --test all --"; do
  read -ra words <<<"$wrapper"
  rm -r structcov-runs
  "${words[@]}" ./steps begin one system './child a' failed setenv OTHER \
    begin two setenv ANOTHER system './child b' passed system './child c'
  assert_hit "b c"
  "${words[@]}" ./steps begin two system './child b' failed system './child c'
  assert_hit c
done
rm -r structcov-runs
assert_status 137 ./steps clearenv begin one system './child a' kill
assert_hit ""
STRUCTCOV_TEST=outer assert_status 0 ./steps begin one passed system 'printenv STRUCTCOV_TEST'
assert_equal outer "$STDOUT"

# A library that stays loaded after the test during which it was loaded leaves that test.
covcc -shared -fPIC -Wl,-z,nodelete library.c -o library.so
rm -r structcov-runs
./steps begin one library ./library.so failed library ./library.so
assert_hit library

enter header
cat >user.c <<'C'
#include "structcov.h"
int main(int argc, char **argv) {
  STRUCTCOV_BEGIN_TEST_IN("group", argv[0]);
  STRUCTCOV_END_TEST(argc == 1);
  STRUCTCOV_BEGIN_TEST("name");
  STRUCTCOV_END_TEST(argv);
  return 0;
}
C
for standard in c89 c2x; do
  strict=(-std="$standard" -Wall -Wextra -Wconversion -Wpedantic -Werror -I"$ROOT/runtime" user.c)
  covcc "${strict[@]}" -o user
  "$TARGET_CC" "${strict[@]}" -c
  assert_lacks "$(nm user.o)" structcov
done

enter cunit
cat >suite.c <<'C'
#include "structcov_cunit.h"
#include <CUnit/Basic.h>
static void hit_good(void) { CU_ASSERT(1); }
static void hit_bad(void) { CU_ASSERT_FATAL(0); }
static void hit_later(void) { CU_ASSERT(1); }
static int set_up(void) {
  STRUCTCOV_WATCH_CUNIT();
  return 0;
}
int main(void) {
  CU_initialize_registry();
  CU_pSuite suite = CU_add_suite("brake", set_up, NULL);
  CU_ADD_TEST(suite, hit_good);
  CU_ADD_TEST(suite, hit_bad);
  CU_ADD_TEST(suite, hit_later);
  return CU_basic_run_tests();
}
C
covcc -I"$ROOT/runtime" suite.c -o suite -lcunit
assert_contains "$(./suite)" "Test hit_bad had failures"
assert_hit "good later"
assert_contains "$STDOUT" brake/hit_good
assert_lacks "$STDOUT" structcov_test_start

# Debian does not package Unity, so this stands in for the part of it that the adapter uses.
enter unity
cat >unity.h <<'C'
static struct { const char *TestFile; unsigned TestFailures, TestIgnores; } Unity = {"brake.c", 0, 0};
static void UnityDefaultTestRun(void (*test)(void), const char *name, int line) { test(); }
#define RUN_TEST(test) UnityDefaultTestRun(test, #test, __LINE__)
C
cat >suite.c <<'C'
#include "structcov_unity.h"
static void hit_bad(void) { Unity.TestFailures++; }
static void hit_ignored(void) { Unity.TestIgnores++; }
static void hit_good(void) {}
int main(void) {
  RUN_TEST(hit_bad);
  RUN_TEST(hit_ignored);
  RUN_TEST(hit_good);
}
C
covcc -I. -I"$ROOT/runtime" suite.c -o suite
./suite
assert_hit good
assert_contains "$STDOUT" brake.c/hit_good
