#!/bin/bash
# The package check names what is missing, and only that.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cp "$ROOT/scripts/packages" .
cat >packages.txt <<'LIST'
# a comment

here    shell                 program  bash
here    glib                  library  glib-2.0
absent  a-program             program  structcov-no-such-program
absent  a-library             library  structcov-no-such-library
absent  headers-GCC_MAJOR-dev file     /structcov-no-such-file
LIST
major=$("$TARGET_CC" -dumpversion)

assert_status 0 ./packages check here
assert_status 0 ./packages install here
assert_status 1 ./packages check here absent
assert_contains "$STDERR" ": a-program a-library headers-${major%%.*}-dev"$'\n'
assert_status 2 ./packages check misspelt

assert_status 2 env -u MAKEFLAGS PKG_CONFIG_LIBDIR="$PWD" PKG_CONFIG_PATH= \
  make -C "$ROOT" BUILD="$PWD/build"
assert_contains "$STDERR" "libglib2.0-dev libxml2-dev libjansson-dev"
assert_lacks "$STDERR" "No such file"

assert_status 2 env -u MAKEFLAGS make -C "$ROOT" BUILD="$PWD/build" TARGET_CC=structcov-no-such-gcc
assert_contains "$STDERR" "cannot run structcov-no-such-gcc"

assert_status 2 env -u MAKEFLAGS make -C "$ROOT" BUILD="$PWD/build" CC=gcc-11
assert_contains "$STDERR" "gcc-11 is not GCC 16 or later"
