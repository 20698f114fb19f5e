#!/bin/bash
# A JUnit reader finds a case for each function and criterion.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git xmllint junitparser

door_project
structcov report --format=junit -o junit.xml
# The reader counts the cases anew.
junitparser merge junit.xml read.xml
for count in tests failures errors skipped; do
  assert_equal "$(xpath junit.xml "sum(//testsuite/@$count)")" "$(xpath read.xml "string(/*/@$count)")" $count
done
assert_equal 1 "$(xpath read.xml 'count(//testcase[@name="door: function"][not(*)])')"
assert_contains "$(xpath read.xml 'string(//testcase[@name="door: mcdc"]/failure)')" \
  "src/door.c:2:16: not covered in door: the condition \`speed > 200\` deciding the outcome"
