# shellcheck shell=bash
# Sourced by the random tests: measures a reference's program and compares the figures.

readonly MORE_INPUT=3

# Shows the shortest function that is wrong, with the lines that feed it.
show_smallest_difference() {
  local name
  name=$(while read -r name; do
    echo "$(function_text "$name" | wc -c) $name"
  done < <(cut -d ' ' -f 1 missing.txt | uniq) | sort -n | awk 'NR == 1 { print $2 }')
  function_text "$name"
  grep "^${name#f} " input.txt | cut -c 1-100 | sed 's/^/input: /' || true
  awk -v name="$name" '
    NR == FNR { got[$1, $2] = $3 " " $4; next }
    $1 == name { print $2 ": wanted " $3 " " $4 ", got " got[$1, $2] }' got.txt missing.txt
}

function_text() {
  sed -n "/^[a-z]* $1(/,/^}/p" subject*.c
}

# compare_with_reference "REFERENCE ARGUMENT..." COMPILER_FLAG...: $TOUR is the report's --tour.
compare_with_reference() {
  local reference status=$MORE_INPUT what="$*"
  read -ra reference <<<"$1"
  shift
  enter random
  "$BUILD/testsuite/reference/bin/${reference[0]}" "${reference[@]:1}" | sort >wanted.txt
  [[ -s wanted.txt ]] || fail "$what: the reference gave no figures"
  "$TARGET_CC" -I "$ROOT/testsuite/data" -c driver.c
  covcc -fchecking -w "$@" subject*.c driver.o -o subject || fail "$what: the build failed"
  while ((status == MORE_INPUT)); do
    status=0
    ./subject || status=$?
  done <input.txt >printed.txt
  assert_equal 0 "$status" "$what: the program's status"
  cmp output.txt printed.txt || fail "$what: the program's results are wrong"

  structcov report --format=json --tour="${TOUR:-direct}" |
    jq -r '.functions[] | .name as $name | .criteria | to_entries[]
    | "\($name) \(.key) \(.value.covered)/\(.value.total) unmeasured=\(.value.unmeasured)"' |
    sort >got.txt
  comm -23 wanted.txt got.txt >missing.txt
  if [[ -s missing.txt ]]; then
    show_smallest_difference >&2
    fail "$what: $(wc -l <missing.txt) of $(wc -l <wanted.txt) figures differ from the reference"
  fi
}
