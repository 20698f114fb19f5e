# shellcheck shell=bash
# Sourced by the firmware tests, after lib.sh: builds the plugin for Cortex-M, and runs firmware.
require arm-none-eabi-gcc qemu-system-arm
FIRMWARE_DATA=$ROOT/testsuite/data/firmware
BOARD=$ROOT/examples/firmware
FIRMWARE_PLUGIN=${FIRMWARE_PLUGIN:-$(plugin_for arm-none-eabi-gcc)}
export FIRMWARE_DATA FIRMWARE_PLUGIN

# armcc ARGUMENT...: the cross compiler with the plugin, for a Cortex-M3 unless told otherwise.
armcc() {
  arm-none-eabi-gcc -mcpu=cortex-m3 -Os -fplugin="$FIRMWARE_PLUGIN" -I"$ROOT/runtime" -I"$BOARD" "$@"
}

# build_firmware ARGUMENT...: links firmware.elf with the example's board, which is not measured.
build_firmware() {
  armcc -fplugin-arg-structcov-exclude=board.c -nostdlib -T "${LINKER_SCRIPT:-$BOARD/board.ld}" \
    -Wl,--gc-sections "$BOARD/board.c" "$@" -lc -lgcc -o firmware.elf
}

# run_firmware [QEMU-OPTION...]: runs firmware.elf until it resets, and leaves uart.log.
run_firmware() {
  timeout 60 qemu-system-arm -machine "${MACHINE:-mps2-an385}" -display none -no-reboot \
    -serial file:uart.log -kernel firmware.elf "$@"
}

# figures: every function's figures in this folder, but for the drivers'.
figures() {
  structcov report --format=json |
    jq -S '[.functions[] | select(.name != "main" and .name != "driver") | {name, criteria}]
           | sort_by(.name)'
}
