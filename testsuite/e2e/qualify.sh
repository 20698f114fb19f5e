#!/bin/bash
# qualify passes on a sound toolchain, and fails on a lost hit, an invented hit or a missing case.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/sabotage.sh
. "$ROOT/testsuite/data/sabotage.sh"
record=structcov-validation/validation.json

qualify() {
  structcov qualify --cc "$TARGET_CC" --plugin "$PLUGIN" "$@"
}

# result_of LIST NAME
result_of() {
  jq -r --arg name "$2" ".$1[] | select(.id == \$name or .name == \$name).result" "$record"
}

assert_status 0 qualify --cflags '-O2 -DNOTE=<b> -fplugin-arg-structcov-criteria=all'
assert_equal '["passed"]' "$(jq -c '[.requirements[].result] | unique' "$record")"
assert_equal "$(sha256sum <"$PLUGIN" | cut -c-64)" "$(jq -r '.files[1].sha256' "$record")"
jq -j .suite_manifest "$record" | (cd "$ROOT/testsuite" && sha256sum --check --quiet)
assert_contains "$(<structcov-validation/validation.html)" '-DNOTE=&lt;b&gt;'

mkdir -p small/{cases,must-compile,data}
ln -s "$ROOT/runtime" runtime
cp -r "$ROOT/testsuite/data/validation" small/data
cp "$ROOT"/testsuite/cases/{dead_after_goto,superloop,skipped_loop}.c small/cases
printf '%s\n' '[suite]' version=1 '[lines]' text=Statements cases=statement \
  '[paths]' text=Paths cases=all-du-paths needs=all-du-paths >small/requirements.ini

assert_status 0 qualify --suite small --cflags -fplugin-arg-structcov-criteria=mcdc
assert_equal "not applicable" "$(result_of requirements paths)"
assert_status 1 qualify --suite small --runner true
assert_status 2 qualify --suite missing
SOURCE_DATE_EPOCH=yesterday assert_status 2 qualify --suite small
assert_contains "$STDERR" SOURCE_DATE_EPOCH
assert_status 2 qualify --cflags -fno-such-option
assert_contains "$STDERR" no-such-option

sabotage hop
assert_status 1 qualify --suite small --cflags "-B$SCRATCH/lost/"
assert_contains "$STDOUT" "hop statement: wanted 3/5, got 0/5"
assert_status 1 qualify --suite small --cflags "-B$SCRATCH/invented/"
assert_contains "$STDOUT" "hop statement: wanted 3/5, got 4/5"
assert_equal failed "$(result_of requirements lines)"

# shellcheck source=testsuite/data/firmware/lib.sh
. "$ROOT/testsuite/data/firmware/lib.sh"
printf '%s\n' '[signals]' text=Signals cases=cases/superloop.c >>small/requirements.ini
assert_status 1 structcov qualify --suite small --cc arm-none-eabi-gcc --plugin "$FIRMWARE_PLUGIN" \
  --cflags '-mcpu=cortex-m3 -Os' --ldflags "-nostdlib -T '$BOARD/board.ld' '$BOARD/board.c' -lc -lgcc" \
  --write-byte board_write_byte \
  --runner 'qemu-system-arm -machine mps2-an385 -display none -no-reboot -serial stdio -kernel {}'
assert_contains "$STDOUT" "Cases: 7 passed, 0 failed, 2 not applicable"
assert_contains "$STDOUT" "signals failed: no case passed"
assert_equal "not applicable" "$(result_of cases cases/superloop.c)"
