#!/bin/bash
# Sources as people name and save them, and the ways of compiling that make no program.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/builds/lib.sh
. "$ROOT/testsuite/data/builds/lib.sh"

# One source with different macros, one name in two folders, and awkward names.
mkdir "a b" größe
printf 'int NAME(int x) { return x > 0; }\n' >"a b/same.c"
printf 'int hit_other(int x) { return x > 0; }\n' >größe/same.c
covcc -DNAME=hit_one -c "a b/same.c" -o one.o
covcc -DNAME=hit_two -c "a b/same.c" -o two.o
covcc -c größe/same.c -o größe/same.o
echo 'int hit_two(int); int main(void) { return hit_two(0); }' >main.c
covcc main.c one.o two.o größe/same.o -o program
./program
assert_listed "main one other two"
assert_hit two

# Latin-1, and a Shift-JIS letter whose second byte is a backslash.
for text in 'x:UTF-8:' 'x:UTF-8:\r' '\xe9:UTF-8:' '\xe9:ISO-8859-1:' '\x95\x5c:CP932:\r'; do
  IFS=: read -r letter charset end <<<"$text"
  if ! "$TARGET_CC" -finput-charset="$charset" -fsyntax-only -xc /dev/null 2>/dev/null; then
    echo "skipped $charset: the compiler cannot convert it"
    continue
  fi
  enter text
  printf '%b\n' "/* $letter */$end" "int main(int c, char **v) {$end" \
    "  return *v == \"$letter\" || c > 1;$end" "}$end" >main.c
  covcc -finput-charset="$charset" main.c -o program
  ./program
  structcov report --format=json -o report.json
  assert_figures report.json main condition=2/4
  assert_status 0 structcov explain main.c:3
  assert_contains "$STDOUT" 'c > 1'
done

enter line
cat >joined.c <<'C'
#line 40 "part.c"
int hit_part(int a, int b) { return a && b; }
#line 1 "other.c"
int main(void) { return hit_part(0, 0); }
C
covcc joined.c -o program
./program
assert_hit part
for target in part.c:40 joined.c; do
  assert_status 0 structcov explain "$target"
  assert_contains "$STDOUT" part.c:40:
done
for glob in part.c:main joined.c:; do
  covcc -fplugin-arg-structcov-exclude="${glob%:*}" joined.c -o program
  assert_listed "${glob#*:}"
done

new_tree modes
for mode in -E -M -fsyntax-only; do
  assert_equal "$("$CC" "$mode" ../lib/door.c)" "$(covcc "$mode" ../lib/door.c)" "$mode"
done
assert_equal "" "$(ls)" files
covcc -S ../lib/door.c
covcc -save-temps -I../lib -c ../src/main.c
"$CC" door.s main.o -o program
./program
assert_hit "door main"

enter precompiled
echo 'static inline int hit_inline(int x) { return x > 1; }' >all.h
printf '#include "all.h"\nint main(void) { return hit_inline(0); }\n' >main.c
covcc all.h
covcc -Winvalid-pch -Werror main.c -o program
./program
assert_hit inline

# Probes keep GCC from seeing that both calls agree, and the link does not load the plugin.
enter link-warnings
cat >main.c <<'C'
__attribute__((noinline)) static int is_odd(int x) { return x & 1; }
volatile int port;
int main(int argc, char **argv) {
  int value;
  if (is_odd(argc))
    value = port;
  port = argv != 0;
  if (is_odd(argc))
    port = value;
  return 0;
}
C
for compiler in "$CC" covcc; do
  "$compiler" -O2 -flto -Wall -Werror -c main.c
  "$CC" -O2 -flto -Wall -Wmaybe-uninitialized -Werror main.o -o program
done
