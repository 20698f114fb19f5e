#!/bin/bash
# --diff finds the functions that a change touches, however it reaches them.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh" || exit
require git

cat >config.h <<'EOF'
#ifndef CONFIG_H
#define CONFIG_H
#define LIMIT 20
#define FAST(v) ((v) > LIMIT)
#define PORT_A_OUT 1
#define PORT(n) PORT_##n##_OUT
#define FITTED
enum mode { OFF, ON = 2 };
typedef int speed;
extern speed current;
#endif
EOF
echo 'X(1)' >table.def
echo '#define EXTRA 1' >extra.h
cat >'the code.c' <<'EOF'
#include "config.h"
#include "extra.h"
int plain(int a) {
  a++; /* } */
  return a + '}';
}
int caller(int a) { return plain(a); }
int by_macro(int a) { return FAST(a); }
int by_paste(void) { return PORT(A); }
int by_enum(void) { return ON; }
int by_type(void) { return current; }
int by_if(void) {
#ifdef FITTED
  return 1;
#endif
  return 0;
}
int by_table(int a) {
#define X(n) a += n;
#include "table.def"
  return a;
}
#ifdef EXTRA
int by_include(void) { return 1; }
#else
int by_include(void) { return 2; }
#endif
EOF
echo 'int current; int main(void) { return 0; }' >code_test.c
echo build >.gitignore
git init -q -b main .
git config user.name author && git config user.email author@example.com
git add . && git commit -qm base

measure() {
  rm -rf build && mkdir build
  covcc ./*.c -o build/program
  build/program
}

# assert_touches FUNCTIONS [REV]: none of them runs, so each is a gap. Undoes the edits.
assert_touches() {
  measure
  assert_status $((${#1} > 0)) structcov check --min function=100 --diff "${2:-HEAD}"
  assert_equal "$1" "$(sed -n 's/.*not covered in \([a-z_]*\):.*/\1/p' <<<"$STDOUT" | xargs)"
  git -C "$SCRATCH/work" reset -q --hard
  git -C "$SCRATCH/work" clean -qfd
}

assert_touches ''
sed -i 's/a++;/a ++ ; \/\/ reformatted\n/; 1i #include <stdio.h>' 'the code.c'
sed -i 's/$/\r/' config.h
assert_touches ''
sed -i '/a++/d' 'the code.c' && assert_touches plain
sed -i 's/LIMIT 20/LIMIT 21/' config.h && assert_touches by_macro
sed -i 's/A_OUT 1/A_OUT 2/' config.h && assert_touches by_paste
sed -i 's/ON = 2/ON = 3/' config.h && assert_touches by_enum
sed -i 's/int speed/unsigned speed/' config.h && assert_touches by_type
sed -i '/FITTED/d' config.h && assert_touches by_if
echo 'X(2)' >>table.def && assert_touches by_table
sed -i '/extra.h/d' 'the code.c' && assert_touches by_include

# Tests are not the code, unless the code calls them.
echo 'int helper(void) { return 1; }' >>code_test.c && assert_touches ''
assert_contains "$STDOUT" 'code_test.c is a test'
echo 'int ram(void) { return 1; }' >ram_test.c
echo 'int ram(void); int boot(void) { return ram(); }' >boot.c
assert_touches 'boot ram'

# What such a file calls in turn, a function in a table, and a header's macro are the code too.
echo 'int march(void) { return 1; }' >march_test.c
echo 'int march(void); int ram(void) { return march(); }' >ram_test.c
echo 'int ram(void); int boot(void) { return ram(); }' >boot.c
assert_touches 'boot march ram'
printf 'int rom(void);\n#define PASSES 2\n' >rom_test.h
echo 'int rom(void) { return 1; }' >rom_test.c
printf '#include "rom_test.h"\nint (*task)(void) = rom;\nint boot(void) { return PASSES; }\n' >boot.c
git add . && git commit -qm 'self test'
sed -i 's/1/2/' rom_test.c && assert_touches rom
sed -i 's/2/3/' rom_test.h && assert_touches boot
git reset -q --hard HEAD~

git mv 'the code.c' renamed.c && assert_touches ''
mv config.h moved.h && sed -i 's/config.h/moved.h/' 'the code.c' && assert_touches ''
mv 'the code.c' moved.c && sed -i 's/a++/a--/' moved.c && assert_touches plain
mv config.h moved.h && sed -i 's/config.h/moved.h/' 'the code.c'
sed -i '/FITTED/d' moved.h && assert_touches by_if

mkdir tools && echo 'int tool(void) { return 1; }' >tools/tool.c
measure
assert_status 1 structcov check --min function=100 --diff HEAD
assert_contains "$STDOUT" 'tools/tool.c:1:1: not measured'
echo 'not-built = tools' >structcov.ini && assert_touches ''

# commit NAME: commits all files beside main.
commit() { git checkout -q --detach && git add -A && git commit -qm "$1"; }
back_to_main() { git checkout -qf main && git clean -qfdx; }

# The project file may say what the tests are.
echo 'tests = the*' >structcov.ini
sed -i 's/a++/a--/' 'the code.c' && echo 'int helper(void) { return 1; }' >>code_test.c
assert_touches helper

# Without a sidecar, only a function that is new or changed, and is the product's, fails the check.
mkdir -p tools/CMakeFiles
echo 'int tool(void) { return 1; } int other(void) { return 2; }' >tools/tool.c
commit tools
echo 'int tool(void) { return 1; } int count;' >tools/tool.c
echo 'int probe(void) { return 1; }' | tee tools/CMakeFiles/probe.c tools/tool_test.c >tools/probe.txt
ln -s probe.txt tools/link.c
assert_touches ''
mkdir part && touch part/structcov.ini
echo 'int other(void) { return 3; }' >tools/tool.c
assert_status 0 structcov check --project part/structcov.ini --min function=100 --diff HEAD
back_to_main

# A call through a pointer names no callee, and a test's header may hold a function.
echo '#include "config.h"' | tee inline_test.h >pointer.c
echo 'static int helper(void) { return 0; }' >>inline_test.h
echo 'int by_pointer(int (*f)(void)) { return f(); }' >>pointer.c
echo '#include "inline_test.h"' >>pointer.c
commit pointer
sed -i 's/f();/-f();/' pointer.c && assert_touches by_pointer
echo 'tests = *_test.[ch]' >structcov.ini
sed -i 's/LIMIT 20/LIMIT 21/' config.h && assert_touches by_macro
back_to_main

# After #line or a line marker, a function's place says nothing, so the whole unit is touched.
for directive in '#line 50 "grammar.y"' '# 50 "grammar.y"'; do
  printf '%s\n' 'int early(void) { return 1; }' "$directive" 'int late(void) { return 2; }' >parser.c
  commit parser
  sed -i 's/2;/3;/' parser.c && assert_touches 'late early'
  back_to_main
done

# An ignored file is new if what it is made from has changed. One outside the tree never has.
echo 'made.h' >>.gitignore
echo '#define MADE 1' | tee made.h made.h.in "$SCRATCH/outside.h" >"$SCRATCH/work.h"
printf '#include "%s"\n' made.h ../outside.h ../work.h >made.c
echo 'int by_made(void) { return MADE; }' >>made.c
commit made
echo >>made.h.in && assert_touches by_made
echo | tee -a made.c config.h >>table.def && assert_touches ''
back_to_main

# The macros of a header that is no longer included change, and so do those of the headers in it.
mkdir include
printf '#include "%s"\n' ../extra.h outer.h sparse.h | sed '1i #ifndef OUTER\n#define OUTER' >include/outer.h
echo '#endif' >>include/outer.h
touch include/sparse.h notes.txt
sed -i 's|"extra.h"|"include/outer.h"|' 'the code.c'
commit outer
git update-index --skip-worktree include/sparse.h && rm include/sparse.h
sed -i '/outer.h/d' 'the code.c' && assert_touches by_include
git update-index --no-skip-worktree include/sparse.h && git checkout -q .

# Files that are not C take no part in a renaming.
mv notes.txt notes.md && mv config.h moved.h && sed -i 's/config.h/moved.h/' 'the code.c'
assert_touches ''

# Whichever git command fails, the check does not pass.
mkdir "$SCRATCH/bin"
cat >"$SCRATCH/bin/git" <<EOF
#!/bin/sh
case "\$*" in \$FAILING) echo broken >&2 && exit 1 ;; esac
exec $(command -v git) "\$@"
EOF
chmod +x "$SCRATCH/bin/git"
# refuses PATTERN [MESSAGE]
refuses() {
  FAILING=$1 PATH=$SCRATCH/bin:$PATH assert_status 2 structcov check --min function=100 --diff HEAD
  assert_contains "$STDERR" "${2:-broken}"
}
sed -i '/outer.h/d' 'the code.c' && sed -i '1i #include "config.h"' code_test.c
echo 'int old(void) { return 1; }' >include/old.c
commit old
git rm -q include/old.c && echo 'int new(void) { return 1; }' >include/new.c
sed -i 's/LIMIT 20/LIMIT 21/' config.h && sed -i '1i #include "config.h" // again' 'the code.c'
measure
for pattern in '*=ad*' '*=A*' '*=D*' '*--others*' 'ls-files -z' '*:config.h' '*:include/old.c'; do
  refuses "$pattern"
done
refuses 'merge-base*' 'share no history'
back_to_main

# A repository that holds none of the sources says nothing of them.
measure
git init -q "$SCRATCH/other" && touch "$SCRATCH/other/structcov.ini"
git -C "$SCRATCH/other" -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m empty
assert_status 2 structcov check --project "$SCRATCH/other/structcov.ini" --min function=100 --diff HEAD
assert_contains "$STDERR" 'no source is in the repository'

# What the other branch did since they parted is not this one's change.
git checkout -qb topic
sed -i 's/ON = 2/ON = 3/' config.h && git commit -qam topic
git checkout -q main
sed -i 's/a++/a--/' 'the code.c' && git commit -qam main
git checkout -q topic
assert_touches by_enum main

for revision in nowhere --output=made 'HEAD; touch made' '' '^HEAD'; do
  assert_status 2 structcov check --min function=100 --diff="$revision"
  assert_contains "$STDERR" 'no commit'
done
assert_no_file made
assert_status 2 env PATH=/nonexistent "$STRUCTCOV" check --min function=100 --diff HEAD
assert_contains "$STDERR" 'cannot run git'
rm -rf "${SCRATCH:?}/work/.git"
export GIT_CEILING_DIRECTORIES=$SCRATCH
assert_status 2 structcov check --min function=100 --diff HEAD
assert_contains "$STDERR" 'not a git repository'
