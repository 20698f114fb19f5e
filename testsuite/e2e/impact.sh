#!/bin/bash
# impact selects the tests that each kind of change can affect, before and after the rebuild.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
require git

mkdir include
cat >include/lib.h <<'END'
#define LIMIT 20
enum state { OFF, ON };
struct packet { char kind; int size; };
extern int table[2];
int limit(void);
int mode(void);
int size(void);
int line(void), file(void), hidden(void);
int hook(void);
int rand(void);
long widen(void);
END
cat >lib.c <<'END'
#include <lib.h>
int table[2] = {1, 2};
static int (**const unused)[2] = 0;
int limit(void) { return LIMIT; }
int mode(void) { return ON; }
int size(void) { return sizeof(struct packet); }
long widen(void) { return unused != 0; }
__attribute__((weak)) int hook(void) { return 1; }
int file(void) { return sizeof __FILE__; }
int line(void) { return __LINE__; }
END
echo 'int hidden(void) { return 7; }' >hidden.c
cat >main.c <<'END'
#include <lib.h>
static int *const second = &table[1];
static int data(void) { return *second; }
static int wide(void) { return sizeof widen(); }
static int hooked(void) { return hook(); }
static int (*const tests[])(void) = {limit, mode, size, line, file, hidden, hooked, data, wide};
int main(int argc, char **argv) { return tests[argv[1][0] - '0']() < 0; }
END
echo 'int spare(void) { return 0; }' >plain.c
echo data >input.txt
echo '/out*' >.gitignore
names=(limit mode size line file hidden hook data wide)
ALL="data file hidden hook limit line mode size wide"
git init -q .
git add .
git -c user.name=test -c user.email=test@example.invalid commit -qm first

build() (
  mkdir -p out && cd out
  covcc -w -I"$SCRATCH/work/include" -fplugin-arg-structcov-exclude=hidden.c "$@" -c ../{lib,main,hidden}.c
)
build
covcc out/*.o -o out/program
for t in "${!names[@]}"; do structcov run --test "${names[t]}" -- out/program "$t"; done
cp -a out "$SCRATCH/recorded"

# selects TESTS [ARGUMENT...]
selects() {
  assert_status 0 structcov impact HEAD "${@:2}"
  assert_equal "$1" "${STDOUT//$'\n'/ }" "selected ($STDERR)"
}

restore() {
  git checkout -q . && git clean -qf
  rm -r out && cp -a "$SCRATCH/recorded" out
}

# edit FILE SCRIPT TESTS [REASON]
edit() {
  sed -i "$2" "$1"
  selects "$3"
  assert_contains "$STDERR" "${4:-of 9 tests}"
  build
  selects "$3"
  assert_contains "$STDERR" "${4:-of 9 tests}"
  restore
}

selects ""
edit lib.c 's|return ON;|& /* a comment */|' ""
edit lib.c 's/return ON/return OFF/' mode
edit include/lib.h 's/20/21/' limit
edit include/lib.h 's/OFF,/OFF = 4,/' mode
edit lib.c 1G line
edit lib.c 's/{1, 2}/{1, 3}/' data
edit include/lib.h 's/int size;/long size;/' size
edit lib.c "\$a int added(void) { return 1; }" ""
edit main.c "\$a int hook(void) { return 2; }" hook
edit main.c "\$a int rand(void) { return 2; }" "$ALL" "may replace"
edit lib.c "\$a int opterr = 0;" "$ALL" "only code outside"
edit lib.c "\$a __attribute__((constructor)) static void early(void) { table[1] = 0; }" "$ALL" "nothing names it"
if (($(compiler_major) >= 16)); then
  edit main.c "\$a [[gnu::aligned(8)]] typeof_unqual(1) rand(void) { return 2; }" "$ALL" "may replace"
  edit lib.c "\$a static void idle(void) { [[gnu::section(\"s\")]] static int v; }" "$ALL" "nothing names it"
fi
edit lib.c '1i #pragma pack(1)' "$ALL" "pragma pack"
edit hidden.c 's/7/8/' "$ALL" "outside the measured scope"
edit plain.c 's/0/1/' "$ALL" "plain.c has changed"
edit input.txt 's/data/other/' "$ALL" "input.txt has changed"

# A signature can matter to code that never calls the function.
sed -i 's/long widen/char widen/' include/lib.h
edit lib.c 's/long widen/char widen/' wide

# An option that no file shows.
build -funsigned-char
selects "$ALL" --why
assert_contains "$STDERR" "mode: it ran another build"
restore

echo other >input.txt
selects "" --ignore '*.txt'
selects . --format=ctest
restore
rm lib.c
selects "$ALL"
assert_contains "$STDERR" "lib.c cannot be compiled as it is now"
restore

# Tests whose runs do not tell.
sed -i 's/20/21/' include/lib.h
structcov run --test 'fails (1)' -- sh -c 'out/program 1; exit 1' || true
printf 'new\r\nmode\r\n' >"$SCRATCH/tests"
selects '^fails \(1\)$|^limit$|^new$' --format=ctest --tests "$SCRATCH/tests"
restore
sed -i 's/20/21/' include/lib.h
out/program 0
selects "$ALL"
assert_contains "$STDERR" "outside any test"
restore

# Code without the plugin that includes a changed header, or uses a changed variable.
printf '#include "lib.h"\n' >plain.c
echo 'extern int table[];' >user.cpp
git add .
git -c user.name=test -c user.email=test@example.invalid commit -qm second
edit include/lib.h 's/20/21/' "$ALL" "plain.c is not measured, and includes include/lib.h"
sed -i 's/{1, 2}/{1, 3}/' lib.c
selects "$ALL" --ignore plain.c
assert_contains "$STDERR" "user.cpp is not measured, and may use \`table\`"
restore
assert_equal "" "$(git status --porcelain)"

assert_status 2 structcov impact
assert_status 2 structcov impact nonsense
assert_contains "$STDERR" "git knows no commit 'nonsense'"
assert_status 2 structcov impact HEAD out/lib.o
assert_contains "$STDERR" "no run of a named test"
