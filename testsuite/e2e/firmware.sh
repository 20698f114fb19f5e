#!/bin/bash
# Firmware under QEMU has the host's figures, on each kind of Cortex-M and with either probe size.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/firmware/lib.sh
. "$ROOT/testsuite/data/firmware/lib.sh"
BITS=-fplugin-arg-structcov-probes=bits

EXAMPLE_FOLDER=$PWD assert_status 0 "$ROOT/examples/run" brake
EXAMPLE_FOLDER=$PWD assert_status 0 "$ROOT/examples/firmware/run"
(cd brake && figures) >brake.json
(cd firmware && figures) >firmware.json
assert_same_files brake.json firmware.json
assert_contains "$STDOUT" '4/5'

sources=("$FIRMWARE_DATA/driver.c" "$FIRMWARE_DATA/mixed.c")
enter host
covcc -I"$ROOT/runtime" "${sources[@]}" -o mixed
./mixed
figures >../host.json
structcov report --format=json -o report.json
assert_figures report.json wide mcdc=7/26
assert_status 1 covcc "$BITS" -c "$FIRMWARE_DATA/mixed.c"
assert_contains "$STDERR" 'is for Cortex-M firmware'

# matches_host "MACHINE OPTION...": a Cortex-M3 also runs what was compiled for a Cortex-M0.
matches_host() {
  local words
  read -ra words <<<"$1"
  enter target
  build_firmware "${words[@]:1}" "${sources[@]}"
  MACHINE=${words[0]} run_firmware
  structcov import uart.log
  figures >target.json
  assert_same_files ../host.json target.json
}
sed 's/0x00000000/0x10000000/; s/0x20000000, LENGTH = 4M/0x38000000, LENGTH = 1M/' \
  "$BOARD/board.ld" >"$SCRATCH/an505.ld"
check_each matches_host "mps2-an385 -O0" "mps2-an385 $BITS" "mps2-an385 -O2 -flto" \
  "mps2-an385 -mcpu=cortex-m0" "mps2-an385 -mcpu=cortex-m0 -O2 $BITS" \
  "mps2-an386 -mcpu=cortex-m4 -mfloat-abi=hard -ffunction-sections -fdata-sections" \
  "mps2-an500 -mcpu=cortex-m7 -mfloat-abi=hard -flto -g $BITS"

# The example's UART is elsewhere on this board.
sed 's/0x40004/0x50200/' "$BOARD/board.c" >"$SCRATCH/board.c"
cp "$BOARD/board.h" "$SCRATCH"
BOARD=$SCRATCH LINKER_SCRIPT=$SCRATCH/an505.ld check_each matches_host \
  "mps2-an505 -mcpu=cortex-m23 $BITS" "mps2-an505 -mcpu=cortex-m33 -mfloat-abi=hard"

# Scripts that load .data from the end of the code need no change.
echo 'int initialized __attribute__((section(".data.kept"))) = 1;' >"$SCRATCH/data.c"
# matches_host_after_edit SED-SCRIPT
matches_host_after_edit() {
  sed "/LOADADDR/d; s/^  .data : ALIGN(4)/data_load = .;\n.data :/; $1" "$BOARD/board.ld" >"$SCRATCH/etext.ld"
  LINKER_SCRIPT=$SCRATCH/etext.ld matches_host "mps2-an385 $SCRATCH/data.c -Wl,-u,initialized"
  assert_equal "$(arm-none-eabi-objdump -h firmware.elf | awk '$2 == ".data" { print $5 }')" \
    "$(arm-none-eabi-nm firmware.elf | awk '$3 == "data_load" { print $1 }')" "the address of .data"
}
aligned='s/\*(.rodata\*)/& . = ALIGN(4);/'
check_each matches_host_after_edit "$aligned" \
  "$aligned; s/.data :\(.*\) AT > FLASH/.data : AT(data_load)\1/" \
  "$aligned; s/.rodata\*/SORT_BY_ALIGNMENT(SORT_BY_NAME(&))/" \
  "$aligned; s/\*(.text\*) \*(.rodata\*)/*(.text .rodata) *(.text.* .rodata.*)/"

# The table stays whole through an archive, a partial link, and link-time optimization of one unit.
enter objects
armcc -c "${sources[@]}"
armcc -flto -c "$FIRMWARE_DATA/mixed.c" -o lto.o
arm-none-eabi-ar rc mixed.a mixed.o
arm-none-eabi-ld -r driver.o mixed.o -o both.o
objects=$PWD
sources=()
check_each matches_host "mps2-an385 $objects/driver.o $objects/mixed.a" "mps2-an385 $objects/both.o" \
  "mps2-an385 -flto $objects/lto.o $objects/driver.o"
sources=("$FIRMWARE_DATA/driver.c" "$FIRMWARE_DATA/mixed.c")

# A script that places one object's .rodata apart splits the table, and the manual's line joins it.
enter split
armcc -c "${sources[@]}"
placement=$(grep '^INPUT_SECTION_FLAGS' "$ROOT/docs/firmware.md")
sed 's/\*(.text\*)/mixed.o(.rodata*) &/' "$BOARD/board.ld" >split.ld
LINKER_SCRIPT=split.ld build_firmware driver.o mixed.o
run_firmware
assert_status 2 structcov import uart.log
assert_contains "$STDERR" 'has split it'
sed -i "s/mixed.o/$placement &/" split.ld
LINKER_SCRIPT=split.ld build_firmware driver.o mixed.o
run_firmware
structcov import uart.log
figures >target.json
assert_same_files ../host.json target.json

# With -icount, the interrupt comes a little later in each round.
for core in cortex-m0 cortex-m3; do
  enter interrupts
  build_firmware -mcpu=$core "$BITS" -fplugin-arg-structcov-criteria=mcdc "$FIRMWARE_DATA/interrupts.c"
  run_firmware -singlestep -icount shift=6
  assert_equal "$(printf '.%.0s' {1..200})" "$(<uart.log)" "rounds on $core"
done

# Besides its entry in the table, an empty unit holds the runtime, which needs one linker symbol.
enter size
: >empty.c
for core in cortex-m0 cortex-m3 cortex-m33; do
  armcc -mcpu=$core -c empty.c
  flash=$(arm-none-eabi-size -A empty.o |
    awk '/^\.(text|rodata|data)/ { n += $2 } /^structcov_table_size/ { n -= $2 } END { print n }')
  ((flash > 0 && flash <= 1024)) || fail "the runtime takes $flash bytes on $core"
  assert_equal __stop_structcov_table_size \
    "$(arm-none-eabi-nm -uj empty.o | xargs)" "undefined symbols"
  assert_lacks "$(arm-none-eabi-objdump -h empty.o)" init_array
done
assert_status 1 armcc -mcpu=cortex-a7 -c empty.c
assert_contains "$STDERR" -mcpu=cortex-m3
assert_status 1 armcc -fplugin-arg-structcov-probes=nibbles -c empty.c
assert_contains "$STDERR" nibbles

# The toolchain's own linker script and start-up code.
armcc --specs=nosys.specs -Wl,--gc-sections -Dboard_write_byte=putchar -w "${sources[@]}"

# With criteria=mcdc, at most half of the flash and a quarter of the RAM that gcov adds.
sizes_with() {
  arm-none-eabi-gcc -mcpu=cortex-m3 -Os -DNDEBUG -DSTB_TRUETYPE_IMPLEMENTATION "$@" -c truetype.c
  arm-none-eabi-size truetype.o | awk 'NR == 2 { print $1 + $2, $2 + $3 }'
}
cp /usr/include/stb/stb_truetype.h truetype.c
read -r plain_flash plain_ram < <(sizes_with)
read -r gcov_flash gcov_ram < <(sizes_with --coverage)
read -r flash ram < <(sizes_with -fplugin="$FIRMWARE_PLUGIN" -fplugin-arg-structcov-criteria=mcdc)
((2 * (flash - plain_flash) <= gcov_flash - plain_flash)) || fail "flash: $flash, gcov $gcov_flash"
((4 * (ram - plain_ram) <= gcov_ram - plain_ram)) || fail "RAM: $ram, gcov $gcov_ram"
