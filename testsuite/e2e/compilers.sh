#!/bin/bash
# Other compilers give the cases the same obligations and figures, and each needs its own plugin.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
! is_sanitized || skip "the other compilers' plugins are not sanitized"
unset MAKEFLAGS MAKELEVEL

# One build folder serves the hosted compilers in turn, so a missed rebuild fails to load.
other=$SCRATCH/other
mkdir "$other"
cp -a "$BUILD/model" "$other/"

build_plugin() {
  make -s -C "$ROOT" BUILD="$other" TARGET_CC="$1" CFLAGS=-O0 CXXFLAGS=-O0 "$other/structcov.so" \
    >/dev/null && echo "$other/structcov.so"
}

figures() {
  structcov report --format=json 2>/dev/null | jq -S '[.functions[] | {name, file, line, criteria}]'
}

run_cases() {
  local case
  enter cases
  for case in "$ROOT"/testsuite/cases/*.c; do
    covcc -O2 -fchecking "$case" -o "$(basename "$case" .c)"
    assert_status 0 "./$(basename "$case" .c)"
  done
  figures
}

# Without a C library, only the cases that include nothing compile.
list_cases() {
  enter cases
  grep -LZ '#include' "$ROOT"/testsuite/cases/*.c | xargs -0 "$TARGET_CC" -fplugin="$PLUGIN" -Os -c "$@"
  figures
}

check_hosted() {
  run_cases >"$SCRATCH/got"
  assert_same_files "$SCRATCH/run" "$SCRATCH/got"
  bash "$ROOT/testsuite/e2e/must_compile.sh"
  bash "$ROOT/testsuite/e2e/odd_sources.sh" # not every GCC 16 is built with iconv
  GCOV=${TARGET_CC/gcc/gcov} bash "$ROOT/testsuite/e2e/crosscheck.sh"
  check_package
}

# Debian's own compiler gets an add-on package, which depends on its exact version.
check_package() {
  local package
  package=$(make -s -C "$ROOT" BUILD="$other" TARGET_CC="$TARGET_CC" -o all -o "$other/structcov.1" deb | tail -n 1)
  assert_equal "structcov-$TARGET_CC" "$(dpkg-deb --field "$package" Package)"
  assert_contains "$(dpkg-deb --field "$package" Depends)" \
    "$TARGET_CC (= $(dpkg-query -Wf '${Version}' "$TARGET_CC"))"
}

check_firmware() {
  list_cases -mcpu=cortex-m3 >"$SCRATCH/got"
  assert_same_files "$SCRATCH/listed" "$SCRATCH/got"
}

missing=()
# with_compiler COMPILER BUILDER CHECK
with_compiler() {
  if [[ ! -e $("$1" -print-file-name=plugin 2>/dev/null)/include/gcc-plugin.h ]]; then
    missing+=("$1")
    return
  fi
  echo "$1"
  local plugin
  plugin=$("$2" "$1")
  TARGET_CC=$1 PLUGIN=$plugin "$3"
  [[ $("$1" -print-file-name=plugin) != "$("$TARGET_CC" -print-file-name=plugin)" ]] || return 0
  assert_status 1 "$1" -fplugin="$PLUGIN" -S -xc /dev/null
  assert_contains "$STDERR" "build one for that with make TARGET_CC="
  assert_status 1 "$TARGET_CC" -fplugin="$plugin" -S -xc /dev/null
  assert_contains "$STDERR" "build one for that with make TARGET_CC="
}

run_cases >"$SCRATCH/run"
list_cases >"$SCRATCH/listed"
# The oldest, and GCC 12 for firmware. HOSTED_COMPILERS="gcc-12 gcc-13" tries others.
for compiler in ${HOSTED_COMPILERS:-gcc-11}; do
  with_compiler "$compiler" build_plugin check_hosted
done
with_compiler arm-none-eabi-gcc plugin_for check_firmware
((${#missing[@]} == 0)) || skip "the others passed, but this needs ${missing[*]}"
