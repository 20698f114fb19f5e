#!/bin/bash
# The trace from requirements to code, from tables as spreadsheets save them.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/evidence/lib.sh
. "$ROOT/testsuite/data/evidence/lib.sh"

build_brake -O2
pass parked coasting brake/skidding aquaplaning generated/high-speed
cp "$ROOT/testsuite/data/evidence/requirements.csv" clean.csv
evidence --asil D --requirements clean.csv
assert_contains "$STDERR" 'did not run (1): "warning-lamp"'
assert_xml 'passed passed not-run no-test' 'concat(//requirement[1]/@state, " ",
  //requirement[2]/@state, " ", //requirement[3]/@state, " ", //requirement[4]/@state)'
assert_xml brake/skidding '//requirement[2]/verified-by[1]/@test'
assert_xml 7-8 '//trace[@test="parked"]/reaches[@function="slip_percent"]/@lines'
assert_xml '13-15, 17' '//trace[@test="parked"]/reaches[@function="brake_pressure"]/@lines'
assert_xml '7, 9' '//trace[@test="aquaplaning"]/reaches[@function="slip_percent"]/@lines'
assert_xml none '//run[@test="coasting"]/@basis'
assert_xml 'generated generated/high-speed mcdc' 'concat(//untraced//obligation/@basis, " ",
  //untraced//obligation/@test, " ", //untraced//obligation/@criterion)'
assert_xml '4 0 1' 'concat(//share[@criterion="mcdc"]/@requirement, " ",
  //share[@criterion="mcdc"]/@none, " ", //share[@criterion="mcdc"]/@generated)'
assert_page 2 '//tr[starts-with(td, "Requirements that lack")]/td[2]'

trace_from() {
  structcov report --format=evidence-xml --asil D --requirements "$1" 2>/dev/null |
    xmllint --xpath //requirement -
}
trace_from clean.csv >wanted
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' clean.csv; } >windows.csv
tr '\n' '\r' <clean.csv >mac.csv
{ printf '"Brake, revision B\n,,\n' && sed 's/$/,,\n,,/' clean.csv; } >titled.csv
sed -E 's/^([^,]*),("[^"]*"|[^,]*),/\1;\2;/; 1s/.*/REQ. ID;text;TEST CASE(S)/' clean.csv >semicolons.csv
tr ';' '\t' <semicolons.csv | iconv -t UTF-16 >unicode.csv
sed 's/parked/ PARKED\xc2\xa0/; s/skidding, /Skidding\n/' clean.csv >typed.csv
sed 's/skidding, aquaplaning"/skidding"\nswr-2,,aquaplaning/' clean.csv >rows.csv
sed 's/Tests/Test 1,Test 2/; s/"skidding, aquaplaning"/skidding,aquaplaning/' clean.csv >columns.csv
sed 's/skidding, /skidding /' clean.csv >spaces.csv
{ echo '```csv' && cat clean.csv && echo '```'; } >fenced.csv
sed 's/;/ | /g; s/.*/| & |/; 1a |---|:--|---:|' semicolons.csv >markdown.csv
reads_the_same() {
  trace_from "$1.csv" >got
  assert_same_files wanted got
}
check_each reads_the_same windows mac titled semicolons unicode typed rows columns spaces \
  fenced markdown

# refuses TABLE MESSAGE
refuses() {
  printf %b "$1" >bad.csv
  assert_status 2 structcov report --requirements bad.csv
  assert_contains "$STDERR" "$2"
}
refuses '' 'bad.csv: no row has the headings'
refuses 'ID,Tests\n' 'no requirement below'
refuses 'ID,Tests\nA,parked\nB,"parked\nC,x\n' 'bad.csv:3: a quote opens'
refuses 'ID,Tests\nA,parked,coasting\n' 'bad.csv:2: "coasting" is under no heading'
refuses 'ID,Tests\nA,"a\nb"\n,coasting\n' 'bad.csv:4: "coasting" has no requirement'
refuses 'ID,Tests\nA,gr\xfcn\n' 'bad.csv:2: this is not UTF-8'
refuses 'ID,Text,Tests\nA,one,\nA,two,\n' 'bad.csv:3: A has another text'
pass abs/skidding
refuses 'ID,Tests\nA,skidding\n' 'could be the test "abs/skidding" or "brake/skidding"'

# Neither a failed nor a generated test verifies anything, and what others reach is shown.
assert_status 1 structcov run --test coasting -- sh -c './tests coasting; exit 1'
printf 'ID,Tests\nA,parked\nB,coasting\nC,generated/high-speed\nD,high-speed\n' >few.csv
printf 'asil = D\nrequirements = few.csv\n' >structcov.ini
evidence
assert_xml 'failed generated not-run' 'concat(//requirement[2]/@state, " ",
  //requirement[3]/@state, " ", //requirement[4]/@state)'
assert_xml 1 'count(//trace)'
assert_xml 'none none' 'concat(//untraced//obligation[@criterion="statement"][@line=9]/@basis, " ",
  //untraced//obligation[@criterion="statement"][@line=16]/@basis)'
assert_xml 2 'count(//untraced//obligation[@criterion="statement"])'
