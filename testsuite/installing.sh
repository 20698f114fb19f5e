# shellcheck shell=bash
# Sourced after lib.sh by the tests of installing and packaging.

# The programs under test stand in for a new build, and only the installed ones are on the path.
mkdir "$SCRATCH/built"
find "$BUILD" -maxdepth 1 -type f -name 'structcov*' ! -name '*.*' -exec cp -t "$SCRATCH/built" {} +
cp "$PLUGIN" "$SCRATCH/built/structcov.so"
PATH=${PATH//"$BUILD:"/}
unset MAKEFLAGS PREFIX DESTDIR SOURCE_DATE_EPOCH LD_LIBRARY_PATH

# make_in FOLDER ARGUMENT...
make_in() {
  make -s -C "$1" BUILD="$SCRATCH/built" -o all -o "$SCRATCH/built/structcov.so" "${@:2}"
}

# assert_measures COMPILER FLAG...: the main job, with the installed header and command.
assert_measures() {
  enter measured
  cat >door.c <<'END'
#include "structcov.h"
int door(int a, int b) { return a && b; }
int main(void) {
  STRUCTCOV_BEGIN_TEST("opens");
  int passed = door(1, 1) && !door(0, 1);
  STRUCTCOV_END_TEST(passed);
}
END
  "$@" door.c -o door
  ./door
  structcov report --format=json -o report.json
  assert_figures report.json door mcdc=1/2
}
