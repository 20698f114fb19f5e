#!/bin/bash
# The one flag is enough for each build system, whose trial programs stay out of the report.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/builds/lib.sh
. "$ROOT/testsuite/data/builds/lib.sh"
require cmake=4.4 ctest meson ninja autoconf

with_make() {
  build_tree program
  ./program
}

with_cmake() {
  cmake -G Ninja ..
  ninja
  ctest
}

with_meson() {
  meson setup ..
  meson test
}

with_autoconf() {
  (cd .. && autoconf)
  ../configure
  make -j 2
  ./program
}

check_system() {
  new_tree "$1"
  "with_$1" >"$SCRATCH/log" 2>&1 || fail "$(<"$SCRATCH/log")"
  assert_whole .
}
check_each check_system make cmake meson autoconf

# A user's files are measured even if their names are like those of trial programs.
enter lookalikes
count=0
for name in conftest conftest.cases/a CMakeTmp/a CMakeScratch/a CompilerIdC/a meson-private/a; do
  mkdir -p "$(dirname "$name")"
  echo "void hit_$((count += 1))(void) {}" >"$name.c"
  covcc -c "$name.c" -o "$name.o"
done
covcc -xc -c /dev/null -o empty.o
assert_no_file empty.scov.xml
assert_listed "1 2 3 4 5 6"
