#!/bin/bash
# Changing a statement outside a backward slice never changes the sliced value.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

export XDG_CACHE_HOME=$SCRATCH/cache

# Prints "OUTSIDE CHANGED": the pairs of a value and a changed statement outside its slice, and the
# pairs in which the value did change.
check_seed() {
  local file line watcher mutant
  enter "$1"
  "$BUILD/testsuite/reference/bin/slices" "$1"
  covcc -w one.c two.c -o measured
  "$TARGET_CC" -w one.c two.c -o plain
  grep -no 'M([0-9]*)' one.c two.c | tr ':()' ' ' >mutants
  { echo "0 $(./plain 0)" && while read -r _ _ _ mutant; do
    echo "$mutant $(./plain "$mutant")"
  done <mutants; } >values
  grep -no '^SEE([0-9]*' one.c two.c | tr ':(' ' ' | while read -r file line _ watcher; do
    # Code after a jump is refused, and then has an empty slice.
    { structcov slice --backward "$file:$line" 2>refusal || grep -q 'no code' refusal; } |
      awk -v k="$watcher" '/^[a-z]*\.c$/ { file = $1 } $2 == "|" { print k, file, $1 }'
  done >slices
  awk 'FILENAME == "mutants" { place[$4] = $1 " " $2; next }
    FILENAME == "slices" { inside[$0]; next }
    $1 == 0 { split($0, original); next }
    { for (i = 2; i in original; i++) {
        differs = $i != original[i]; changed += differs
        if ((i - 2) " " place[$1] in inside) continue
        outside++
        if (differs) { print place[$1], "changes value", i - 2, "from outside its slice" >"/dev/stderr"; bad = 1 }
    } }
    END { print outside + 0, changed + 0; exit bad }' mutants slices values >>"$SCRATCH/counts"
}

# shellcheck disable=SC2086 # a list
check_each check_seed ${SEEDS:-$(seq "$(sample_size 4)")}
awk '{ outside += $1; changed += $2 }
  END { print outside " changes outside a slice; " changed " inside that changed the value"
    exit !(outside > 100 && changed > 20) }' "$SCRATCH/counts"
