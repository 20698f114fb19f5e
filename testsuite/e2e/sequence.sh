#!/bin/bash
# Sequence covering arrays and their measurement, against a brute-force checker.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

checker=$BUILD/testsuite/reference/bin/sequences

# assert_covers FILE MOST_TESTS EVENTS STRENGTH [A:B]...
assert_covers() {
  local file=$1 most=$2 result
  shift 2
  result=$("$checker" "$@" <"$file")
  [[ $result =~ ^([0-9]+)\ ([0-9]+)/([0-9]+)$ ]]
  assert_equal "${BASH_REMATCH[3]}" "${BASH_REMATCH[2]}" "orderings covered for $*"
  ((BASH_REMATCH[1] <= most)) || fail "${BASH_REMATCH[1]} tests for $*"
}

for row in 2:30:2:0 3:5:7:1 3:8:8:1 3:20:12:0 3:40:16:0 4:6:24:1 5:5:120:0 5:7:250:0; do
  IFS=: read -r strength events most effort <<<"$row"
  structcov sequence --events "$events" --strength "$strength" --effort "$effort" >array.csv
  assert_covers array.csv "$most" "$events" "$strength"
done

# The checker notices a missing row and a broken constraint.
assert_equal "1 3/6" "$(echo 1,2,3 | "$checker" 3 2)"
assert_status 1 "$checker" 3 2 2:1 <<<1,2,3

structcov sequence --events 6 --strength 4 --seed 7 >first.csv
assert_equal "$(<first.csv)" "$(structcov sequence --events 6 --strength 4 --seed 7)"
[[ $(<first.csv) != "$(structcov sequence --events 6 --strength 4 --seed 8)" ]] || fail "seed unused"

# Random constraints; then half of the array is measured, and completed.
for seed in $(seq 24); do
  RANDOM=$seed
  events=$((5 + seed % 3)) strength=$((2 + seed % 4)) pairs=()
  for _ in 1 2 3; do
    a=$((RANDOM % (events - 1) + 1))
    pairs+=("$((a + 1 + RANDOM % (events - a))):$a")
  done
  options=(--events "$events" --strength "$strength" --effort $((strength < 4)) "${pairs[@]/#/--before=}")
  structcov sequence "${options[@]}" >array.csv
  assert_covers array.csv 999 "$events" "$strength" "${pairs[@]}"
  sed -n '1~2p' array.csv >half.csv
  read -r _ figure < <("$checker" "$events" "$strength" "${pairs[@]}" <half.csv)
  assert_contains "$(structcov sequence "${options[@]}" --measure half.csv -o more.csv)" ": $figure "
  cat more.csv >>half.csv
  assert_covers half.csv 999 "$events" "$strength" "${pairs[@]}"
done

structcov sequence --events 5 --first 3 --last 1 >array.csv
assert_covers array.csv 6 5 3 3:{1,2,4,5} {2,4,5}:1
printf '\xef\xbb\xbfRig 2\r\n\r\nEvent;Before;After;Place\r\n1;;;Last\r\n2\r\n3;;;first\r\n4;"2, 5"\r\n5;;2\r\n' >events.csv
assert_equal 3,4,2,5,1 "$(structcov sequence --file events.csv)"

assert_status 2 structcov sequence --events a,b,c,d --before a:b:c --before c:a
assert_contains "$STDERR" "cycle: a before b before c before a"
assert_status 2 structcov sequence --events a,b,c --first a --before b:a
assert_contains "$STDERR" "cycle: a before b before a"
assert_status 2 structcov sequence --events a,b,c --before a:x
assert_contains "$STDERR" "'x'"
assert_status 2 structcov sequence --events 1000000 --strength 5
assert_contains "$STDERR" "up to 25 events"
printf "event,remark,aftr\na,fine\nb,,a\n" >events.csv
assert_status 2 structcov sequence --file events.csv --strength 2
assert_contains "$STDERR" "events.csv:3: 'a' is under the heading 'aftr'"
printf 'event,after\ncaf\xc3\xa9\nb,CAFE\xcc\x81\n' >events.csv
assert_equal café,b "$(structcov sequence --file events.csv --strength 2)" "an accent in either encoding"
printf 'event,after\na\nb,\033[32ma\n' >events.csv
assert_status 2 structcov sequence --file events.csv --strength 2
assert_contains "$STDERR" "'\\x1B[32ma'"
assert_status 2 structcov sequence --events a,b,A
assert_status 2 structcov sequence --events 2
assert_status 2 structcov sequence --events 9 --strength 6

# Tests may repeat events, leave some out and come from a spreadsheet.
printf 'Last week\r\nA;b\r\n\r\nb;c;b\r\n' >tests.csv
assert_status 1 structcov sequence --events a,b,c --strength 2 --measure tests.csv --min 50.1
assert_contains "$STDOUT" $'3/6 orderings (50.0%) in 2 tests\n\nMissing orderings: 3\n  a,c\n  b,a\n  c,a\n'
assert_contains "$STDOUT" "Tests to add: 2"
assert_status 0 structcov sequence --events a,b,c --strength 2 --measure tests.csv --min 50
assert_status 2 structcov sequence --events a,b,c --measure tests.csv -o ./tests.csv
assert_status 2 structcov sequence --events a,b,d --measure tests.csv
assert_contains "$STDERR" "tests.csv:4: 'c'"

# A name is no formula in a spreadsheet, and is read back as it was.
structcov sequence --events '=1+1,say "hi"' --strength 2 -o names.csv
assert_contains "$(<names.csv)" '" =1+1","say ""hi"""'
assert_status 0 structcov sequence --events '=1+1,say "hi"' --strength 2 --measure names.csv --min 100
