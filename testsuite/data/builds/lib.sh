# shellcheck shell=bash
# Shared by the tests of builds, which use the small project in this folder.
# shellcheck source=testsuite/data/runs/lib.sh
. "$ROOT/testsuite/data/runs/lib.sh"

export CC=$TARGET_CC CXX=${TARGET_CC/%gcc/g++} CFLAGS=-fplugin=$PLUGIN CXXFLAGS=-fplugin=$PLUGIN
CXX=${CXX/gcc-/g++-}
unset MAKEFLAGS MAKELEVEL

# new_tree FOLDER: moves to the empty build/ in a new copy of the project.
new_tree() {
  enter "$1"
  cp -r "$ROOT/testsuite/data/builds/." .
  mkdir build
  cd build || exit
}

# build_tree MAKE_ARGUMENT...
build_tree() {
  make -s -j 2 -f ../Makefile SOURCE=.. "$@"
}

# assert_listed "NAME..." [ARGUMENT...]: the report has exactly these functions, in sorted order.
assert_listed() {
  assert_status 0 structcov report --format=json "${@:2}"
  assert_equal "$1" "$(jq -r '[.functions[].name | ltrimstr("hit_")] | sort | join(" ")' \
    <<<"$STDOUT")" "functions listed"
}

# assert_whole [ARGUMENT...]: the report has all of the project and no more, after one run.
assert_whole() {
  assert_listed "door main main unused" "$@"
  assert_hit "door main" "$@"
  assert_contains "$STDERR" "viewer.cpp is not measured: it is C++"
  assert_equal 1 "$(grep -c . <<<"$STDERR")" "lines in: $STDERR"
}
