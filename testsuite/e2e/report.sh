#!/bin/bash
# The report formats, and the inputs that the report refuses or leaves out.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

require jq xmllint

odd_name=$'a <&"\xff.c'
cp "$ROOT/testsuite/data/release.c" "$odd_name"
covcc -c "$odd_name" -o release.o
covcc release.o -o release
xmllint --noout --schema "$ROOT/docs/schemas/sidecar.xsd" ./*.scov.xml
structcov run --test $'coasting <&\e' -- ./release c
structcov run --test skidding -- ./release s
assert_status 1 structcov run --test broken -- sh -c './release f && false'

# Every format gives the same figures, and the same bytes again.
for format in text json xml; do
  structcov report --format=$format -o "report.$format"
  structcov report --format=$format >again
  assert_same_files "report.$format" again
done
assert_figures report.json should_release mcdc=2/3 branch=2/2
assert_equal 'a <&"\xFF.c' "$(jq -r '.functions[0].file' report.json)"
assert_equal failed "$(jq -r '.runs[] | select(.test == "broken").standing' report.json)"
xmllint --noout --schema "$ROOT/docs/schemas/report.xsd" report.xml
assert_equal 2 "$(xmllint --xpath \
  'string(//function[@name="should_release"]/criterion[@name="mcdc"]/@covered)' report.xml)"
assert_contains "$(tr -s ' ' <report.text)" ' should_release 3/3 2/2 2/3 '
assert_contains "$(<report.text)" 'test "broken"'

# Copies of a sidecar and loops of links change nothing.
mkdir copy
cp ./*.scov.xml copy/
ln -s .. copy/loop
structcov report --format=json . copy >again
assert_same_files report.json again

assert_status 2 structcov report --format=pdf
assert_status 2 structcov report --no-such-option
assert_status 2 structcov report "$odd_name"
assert_status 2 structcov report -o /dev/full
assert_status 2 structcov no-such-command
for command in '' report check explain; do
  assert_status 0 structcov $command --help
  assert_contains "$STDOUT" Example:
done

# A refusal leaves the previous report whole.
sed -i '0,/<statements>/{/<statements>/d}' copy/*.scov.xml
assert_status 2 structcov report --format=json -o report.json
assert_contains "$STDERR" 'not a valid sidecar'
assert_same_files again report.json
: >copy/empty.scov.xml
assert_status 2 structcov report copy/empty.scov.xml
rm -r copy

echo 'int added;' >>"$odd_name"
assert_status 2 structcov report
assert_contains "$STDERR" 'changed after it was compiled'
covcc -c "$odd_name" -o release.o
assert_status 0 structcov report --format=json -o report.json
assert_contains "$STDERR" 'test "skidding"'
assert_figures report.json should_release function=0/1
rm "$odd_name"
assert_status 2 structcov report
assert_contains "$STDERR" missing

enter other_language
echo 'int main() { return 0; }' >main.cc
covcc -c main.cc
assert_status 0 structcov report
assert_contains "$STDOUT" 'main.cc is not measured'
assert_status 1 structcov check --min function=0
