#!/bin/bash
# The commands of the README and the walkthrough run as written, and print what those pages show.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
require git

export TMPDIR=$SCRATCH GIT_CONFIG_GLOBAL=$SCRATCH/gitconfig
git config --global user.name Developer
git config --global user.email developer@example.org
PATH=${PATH//"$BUILD:"/}
gcc() { command "$TARGET_CC" "$@"; }

# A checkout in which the programs under test were just built.
enter_checkout() {
  enter checkout
  cp -r "$ROOT/examples" .
  mkdir build
  ln -s "$STRUCTCOV" build/structcov
  ln -s "$PLUGIN" build/structcov.so
}

# follow PAGE: runs each `sh` block. The lines of a `text` block must be in the output of the last.
follow() {
  local line kind='' commands='' output=$SCRATCH/output blocks=0
  enter_checkout
  while IFS= read -r -u 3 line; do
    case $kind:$line in
    'sh:```')
      # shellcheck source=/dev/null
      . <(echo "$commands") >"$output"
      kind='' commands='' blocks=$((blocks + 1))
      ;;
    *':```') kind='' ;;
    ':```'*) kind=${line#'```'} ;;
    # These build the product and run this test.
    sh:scripts/*) [[ -x $ROOT/${line%% *} ]] || fail "${line%% *} is no script" ;;
    sh:*) commands+=$line$'\n' ;;
    text:*) grep -qxF -- "$line" "$output" || fail "wanted '$line' in:"$'\n'"$(<"$output")" ;;
    esac
  done 3<"$ROOT/$1"
  ((blocks > 0)) || fail "$1 has no commands"
}

check_each follow README.md docs/walkthrough.md
