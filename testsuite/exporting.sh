# shellcheck shell=bash
# Sourced first by the tests of the exports, in place of lib.sh.
# shellcheck source=testsuite/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

PATH=$PATH:$("$ROOT/scripts/consumers" path)
export GIT_CONFIG_GLOBAL=$SCRATCH/gitconfig GIT_CONFIG_NOSYSTEM=1
git config --global user.name tester
git config --global user.email tester@example.org
git config --global init.defaultBranch main

commit_all() {
  git add -A
  git commit -qm change
}

# build_door: compiles src/ into build/, and runs it as the test "drive".
build_door() {
  rm -rf build && mkdir build
  covcc src/*.c -o build/door
  structcov run --test drive -- build/door
}

# door_project: makes a repository here from data/exports, built and run.
door_project() {
  git init -q
  cp -r "$ROOT/testsuite/data/exports" src
  echo build >.gitignore
  commit_all
  build_door
}

# many_gaps COUNT: builds a program with that many functions that never run.
many_gaps() {
  { printf 'void never_called_%d(void) {}\n' $(seq "$1") && echo 'int main(void) { return 0; }'; } >many.c
  covcc many.c -o many
  ./many
}

# xpath FILE EXPRESSION
xpath() {
  xmllint --xpath "$2" "$1"
}
