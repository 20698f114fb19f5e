#!/bin/bash
# Objects carry the runtime, so every way of linking them works without a flag.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/runs/lib.sh
. "$ROOT/testsuite/data/runs/lib.sh"

cat >main.c <<'C'
#include <signal.h>
void hit_other(void);
void hit_never(void) {}
void hit_main(void) {}
int main(int argc, char **argv) {
  hit_main();
  hit_other();
  return argc > 1 ? raise(SIGKILL) : argv == 0;
}
C
echo 'void hit_other(void) {}' >other.c
echo 'int main(void) { return 0; }' >empty.c

while read -ra options; do
  rm -rf structcov-runs ./*.scov.xml
  if ! { "$TARGET_CC" "${options[@]}" empty.c -o empty && ./empty; } 2>/dev/null; then
    echo "skipped ${options[*]}: the toolchain lacks it"
    continue
  fi
  echo "${options[*]}"
  covcc -O2 "${options[@]}" main.c other.c -o program
  assert_status 137 ./program kill
  assert_hit "main other"
  assert_contains "$(readelf -SW program)" .structcov.sidecars
done <<'OPTIONS'
-no-pie
-static
-static-pie
-m32
-flto
-flto -flto-partition=max -masm=intel
-masm=intel -fcf-protection
-ffunction-sections -fdata-sections -Wl,--gc-sections
-fuse-ld=gold -Wl,--gc-sections
-fuse-ld=lld -Wl,--gc-sections
-Wl,--sort-section=name
-fsanitize=address,undefined
-fsanitize=thread
--coverage
OPTIONS

# The same unit twice, and a partial link.
rm -rf structcov-runs ./*.scov.xml
echo '__attribute__((weak)) void hit_other(void) {}' >other.c
covcc -c main.c other.c
"$TARGET_CC" -r other.o main.o -o partial.o
"$TARGET_CC" partial.o other.o -o program
./program
assert_hit "main other"

# The object holds its sidecar, after a header of 24 bytes.
if command -v zstd >/dev/null; then
  objcopy --dump-section .structcov.sidecars=copy main.o
  tail -c +25 copy | zstd -d | cmp - main.scov.xml
else
  echo "skipped the sidecar's copy: needs zstd"
fi

# If a linker script puts other data on the hits' pages, they are written at exit.
rm -r structcov-runs
echo 'SECTIONS { structcov_hits_end : { *(structcov_hits_end) } } INSERT BEFORE .bss;' >moved.ld
"$TARGET_CC" main.o other.o -Wl,-T,moved.ld -o program
./program
assert_hit "main other"
