#!/bin/bash
# A read in a shared library is credited to the write in the program that it saw.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

cat >library.c <<'END'
#pragma GCC visibility push(default)
int g;
void overwritten(void) { g = 1; }
int reader(void) { return g; }
END
cat >main.c <<'END'
extern int g;
void overwritten(void);
int reader(void);
int main(void) { overwritten(); g = 2; return reader() - 2; }
END
for visibility in default hidden; do
  rm -rf structcov-runs
  flags=(-O2 "-fvisibility=$visibility" -fplugin-arg-structcov-criteria=coupling)
  covcc "${flags[@]}" -fPIC -shared library.c -o library.so
  covcc "${flags[@]}" main.c ./library.so -o program
  ./program
  gaps=$(structcov explain --criterion=coupling reader)
  assert_contains "$gaps" 'the write in overwritten'
  assert_lacks "$gaps" 'the write in main'
done
