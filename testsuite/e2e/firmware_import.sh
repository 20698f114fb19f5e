#!/bin/bash
# structcov import finds dumps in a noisy log or takes a debugger's, and refuses damaged ones.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/firmware/lib.sh
. "$ROOT/testsuite/data/firmware/lib.sh"
require gdb-multiarch

build_firmware "$FIRMWARE_DATA/verdicts.c"
# shellcheck disable=SC2119
run_firmware
structcov import uart.log
assert_status 0 structcov report --format=json -o report.json
for name in outside passing; do assert_figures report.json $name function=1/1; done
for name in forgotten failing abandoned crashing; do assert_figures report.json $name function=0/1; done
assert_contains "$(<report.json)" group/passes
figures >clean.json
structcov import uart.log
assert_equal 1 "$(find structcov-runs -type f | wc -l)" "run files after importing twice"

reads_as_clean() {
  rm -r structcov-runs
  structcov import "$1" <uart.log
  figures >noisy.json
  assert_same_files clean.json noisy.json
}
sed 's/.*/[12:00:01.5] uart0> & \x1b[0m\r\nmail me@scovia \x00\xff\r/' uart.log >noisy.log
tr '\n' '\r' <uart.log >cr.log
{ printf '\xff\xfe' && iconv -t UTF-16LE uart.log; } >utf16.log
{ cat uart.log && printf '\0\xfeboot\n' && cat uart.log; } >reset.log
check_each reads_as_clean noisy.log cr.log utf16.log reset.log -

# refused FILE MESSAGE
refused() {
  rm -rf structcov-runs
  assert_status 2 structcov import "$1"
  assert_contains "$STDERR" "$2"
  assert_no_file structcov-runs
}
second=$(grep -n :B: uart.log | sed -n '2s/:.*//p')
head -n $((second + 1)) uart.log >cut.log
refused cut.log "cut.log:$second: the dump that begins here is cut off"
cat cut.log uart.log >restarted.log
refused restarted.log "restarted.log:$second: the dump that begins here is cut off"
head -c -5 uart.log >short.log
refused short.log "is cut off"
tail -n +2 uart.log >late.log
refused late.log "late.log:1: the beginning"
sed 3d uart.log >lost.log
refused lost.log "lost.log:3: "
sed '3p' uart.log >repeated.log
refused repeated.log "repeated.log:4: "
sed '2s/D0/D1/; s/$/\r/' uart.log >flipped.log
refused flipped.log "flipped.log:2: "
sed 's/@scov1/@scov2/' uart.log >newer.log
refused newer.log "another version"
echo booting >none.log
refused none.log "none.log holds no dump"
refused missing.log missing.log

# A log of an older build earns nothing.
build_firmware -DREBUILT "$FIRMWARE_DATA/verdicts.c"
structcov import uart.log
structcov report --format=json -o report.json || true
assert_figures report.json passing function=0/1

# debug COMMAND...: gdb talks to QEMU through a pipe.
debug() {
  local commands=() command
  for command; do commands+=(-ex "$command"); done
  timeout 60 gdb-multiarch -nx -batch firmware.elf -x "$ROOT/runtime/structcov.gdb" \
    -ex 'target remote | exec qemu-system-arm -machine mps2-an385 -display none -serial null -S -gdb stdio -kernel firmware.elf' \
    "${commands[@]}" -ex 'structcov-dump hits.bin' -ex kill || true
}

enter host
covcc -Dprogram=main "$FIRMWARE_DATA/mixed.c" -o mixed
./mixed
figures >../host.json
for probes in bits bytes; do
  enter debugger
  build_firmware -Dprogram=main -fplugin-arg-structcov-probes=$probes "$FIRMWARE_DATA/mixed.c"
  # shellcheck disable=SC2016
  debug 'break *main' continue 'break *($lr & ~1)' continue
  structcov import --test bench hits.bin
  figures >target.json
  assert_same_files ../host.json target.json
done
assert_contains "$(structcov report --format=json)" '"bench"'
head -c -1 hits.bin >cut.bin
refused cut.bin "cut.bin is refused: it is cut off"
{ cat cut.bin && printf '\x55'; } >garbage.bin
refused garbage.bin "not yet cleared"
