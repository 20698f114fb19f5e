#!/bin/bash
# lcov reads the tracefile, whatever its version.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git lcov genhtml

door_project
structcov report --format=lcov -o lcov.info
assert_status 0 genhtml --branch-coverage -o html lcov.info
assert_contains "$STDOUT" '(9 of 15 lines)'
assert_contains "$STDOUT" '(3 of 9 branches)'
assert_file html/src/door.c.gcov.html
