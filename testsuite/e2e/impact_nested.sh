#!/bin/bash
# impact follows a change from test to test in one process, and out to the test that holds them.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
require git

cat >suite.c <<'END'
#include "structcov.h"
static int cache;
static int compute(void) { return 1; }
static int cached(void) { return cache ? cache : (cache = compute()); }
static int other(void) { return 1; }
static void test(const char *name, int (*body)(void)) {
  STRUCTCOV_BEGIN_TEST(name);
  STRUCTCOV_END_TEST(body() == 1);
}
int main(void) {
  test("before", other);
  test("fills", cached);
  test("reads", cached);
  return 0;
}
END
git init -q .
git add .
git -c user.name=test -c user.email=test@example.invalid commit -qm first
covcc -I"$ROOT/runtime" suite.c -o suite
STRUCTCOV_DIR=bare ./suite
STRUCTCOV_DIR=wrapped structcov run --test whole -- ./suite

# selects TESTS ARGUMENT...
selects() {
  assert_status 0 structcov impact HEAD suite "${@:2}"
  assert_equal "$1" "${STDOUT//$'\n'/ }" "selected ($STDERR)"
}

selects "" wrapped
sed -i '/compute(void)/s/1/2/' suite.c
selects "fills reads" bare
selects "fills reads whole" wrapped
selects "fills whole" wrapped --independent
git checkout -q .
sed -i 's/return 0/return 3/' suite.c
selects "before fills reads whole" wrapped --independent

# A named test holds the tests of a program that it starts, however soon they are over.
git checkout -q .
cat >starter.c <<'END'
#include <stdlib.h>
#include "structcov.h"
int main(void) {
  STRUCTCOV_BEGIN_TEST("starts");
  STRUCTCOV_END_TEST(system("exec ./suite") == 0);
}
END
git add starter.c
git -c user.name=test -c user.email=test@example.invalid commit -qm second
covcc -I"$ROOT/runtime" starter.c -o starter
for round in 1 2 3 4 5; do
  STRUCTCOV_DIR=started$round ./starter
done
sed -i '/compute(void)/s/1/2/' suite.c
for round in 1 2 3 4 5; do
  selects "fills starts" starter "started$round" --independent
done
