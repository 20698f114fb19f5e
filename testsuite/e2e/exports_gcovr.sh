#!/bin/bash
# gcovr reads gcov's text, gcov's JSON and Cobertura.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git jq gcovr

# assert_gcovr_reads "LINES BRANCHES" OPTION...
assert_gcovr_reads() {
  assert_status 0 gcovr --json-summary - "${@:2}"
  assert_equal "$1" "$(jq -r '"\(.line_covered)/\(.line_total) \(.branch_covered)/\(.branch_total)"' <<<"$STDOUT")"
}

door_project
structcov report --format=cobertura -o cobertura.xml
assert_gcovr_reads "9/15 5/9" --cobertura-add-tracefile cobertura.xml

# gcovr counts a line that ran in part, as it does for gcov.
structcov report --format=gcov | grep -v ^condition | csplit -sz -b %d.gcov - '/^ *-: *0:Source:/' '{*}'
assert_gcovr_reads "11/15 5/9" --gcov-use-existing-files

structcov report --format=gcov-json | gzip >door.gcov.json.gz
assert_gcovr_reads "11/15 5/9" --gcov-use-existing-files
