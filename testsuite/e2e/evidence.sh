#!/bin/bash
# The evidence document: its verdicts, lists, XML twin and manifest.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/evidence/lib.sh
. "$ROOT/testsuite/data/evidence/lib.sh"

build_brake -O2
pass parked coasting skidding aquaplaning
assert_status 2 structcov report --format=evidence
assert_contains "$STDERR" 'needs a level'
assert_status 2 structcov report --asil D
SOURCE_DATE_EPOCH=soon assert_status 2 structcov report --format=evidence --asil D

evidence --asil B
assert_xml true //profile/@met
assert_xml '' //scope/@commit
evidence --asil D --title '<script>"&'
assert_xml false //profile/@met
assert_xml 2023-11-14T22:13:20Z /evidence/@date
assert_page 'ISO 26262-6:2018, ASIL D: the structural coverage targets are NOT MET' '//p[@class="verdict"]'
assert_page '1c MC/DC * + + + ++ 4 0 0 1 5 80.0% NOT MET' '//tr[td[1]="1c"]'
assert_page '<script>"&' '//h1/small/following-sibling::text()'
assert_page 0 'count(//script | //link | //img | //a[not(starts-with(@href, "#"))])'
assert_xml 1 'count(//gaps//obligation[@target="true"])'
for statement in 'not itself certified' 'licensed copy' 'Its argument carries no obligations' \
  'A write through a pointer' no_structcov 'unique-cause MC/DC' Signature; do
  assert_contains "$(<evidence.html)" "$statement"
done

# The lists are complete: under every criterion, they hold what the JSON report counts.
assert_lists_complete() {
  local name gaps
  structcov report --format=json 2>/dev/null |
    jq -r '.totals | to_entries[] | "\(.key) \(.value.total - .value.covered)"' >gaps.txt
  while read -r name gaps; do
    assert_xml "$gaps 1" "concat(count(//gaps//obligation[contains(concat(' ', @criteria, ' '),
      ' $name ')]), ' ', count(//meaning[@name='$name']))"
  done <gaps.txt
}
assert_lists_complete
evidence --asil D --brief
assert_xml 1 'count(//gaps//obligation)'

structcov justify brake.c:15 --criterion=mcdc --category=defensive --reason='<b>Rig</b> only' \
  --author=Author >/dev/null
evidence --asil D
assert_xml 'false unapproved' 'concat(//profile/@met, " ", //justification/@state)'
structcov justify brake.c:15 --approver=Approver >/dev/null
git init -q .
git add brake.c
git -c user.name=test -c user.email=test@localhost commit -qm Add
evidence --asil D
assert_xml 'true 80.0%' 'concat(//profile/@met, " ", //results/criterion[@name="mcdc"]/@percentage)'
assert_page 'defensive: <b>Rig</b> only' '//tr[@id="j1"]//div'
assert_xml "$(git rev-parse HEAD) committed untracked" \
  'concat(//scope/@commit, " ", //source[1]/@state, " ", //source[2]/@state)'

# Same inputs, same bytes.
structcov report --format=evidence --asil D -o again.html
assert_same_files evidence.html again.html
structcov report --format=evidence-xml --asil D >twin.xml
assert_same_files evidence.xml twin.xml
echo '<testsuite/>' >results.xml
assert_status 2 structcov report --format=evidence --asil D -o results.html
assert_equal '<testsuite/>' "$(<results.xml)"

assert_xml "$(sha256sum brake.c | cut -d' ' -f1)" '//input[@file="brake.c"]/@sha256'
assert_status 0 structcov verify evidence.html
assert_contains "$STDOUT" 'verified: 8 inputs checked and the page'
sed -i 's/80\.0%/100.0%/' again.html
assert_status 1 structcov verify again.html
assert_contains "$STDOUT" 'again.html: is not the page'
rm structcov-runs/parked*
echo >>brake.h
assert_status 1 structcov verify evidence.xml
assert_contains "$STDOUT" 'brake.h: changed'
assert_contains "$STDOUT" '.scov: missing'
assert_status 0 structcov verify --sources-only --root "$ROOT/examples/brake" evidence.xml
assert_status 2 structcov verify results.xml

# DO-178C, with coupling, an opted-out function, an excluded file and runs that do not count.
rm -rf .git structcov.justifications
enter coupling
cat >mode.c <<'END'
int mode;
void arm(void) { mode = 1; }
void disarm(void) { mode = 0; }
__attribute__((no_structcov)) void boot(void) {}
END
cat >main.c <<'END'
#include <stdlib.h>
extern int mode;
void arm(void), disarm(void);
int main(int argc, char **argv) {
  argc > 2 ? disarm() : arm();
  if (mode && argv[1])
    abort();
}
END
echo 'void vendor(void) {}' >vendor.c
covcc -fplugin-arg-structcov-criteria=all -fplugin-arg-structcov-exclude=vendor.c ./*.c -o modes
structcov run --test armed -- ./modes
assert_status 1 structcov run --test disarmed -- sh -c './modes a b; exit 1'
STRUCTCOV_TEST=aborts assert_status 134 ./modes a
evidence --dal A
assert_xml 'DO-178C level A false' 'concat(//profile/@name, " ", //target[@row="8"]/@met)'
assert_xml 'covered open' 'concat(//data[write/@function="arm"]/@status, " ",
  //data[write/@function="disarm"]/@status)'
assert_xml 'main.c 1 1' 'concat(//control/@caller, " ", //control[@function="arm"]/@covered, " ",
  //control[@function="disarm"]/@open)'
assert_xml 'boot vendor.c' 'concat(//unmeasured-function/@function, " ", //excluded-file/@file)'
assert_page 'counts; did not finish' '//tr[td[1]="aborts"]/td[5]'
assert_page 'left out: the test failed' '//tr[td[1]="disarmed"]/td[5]'
assert_lists_complete

# Past what can be printed, the gaps outside the targets are only counted, and the page says so.
enter large
for ((f = 0; f < 10; f++)); do
  echo "int f$f(int a, int b) { $(printf 'if (b & %d) g();' {1..9}) return a + b; }"
done | sed '1i void g(void);' >large.c
covcc -c large.c
evidence --asil D
assert_xml '1 all-du-paths' 'concat(count(//unlisted), " ", //unlisted/@criterion)'
assert_xml 0 'count(//gaps//obligation[@criteria="all-du-paths"])'
assert_xml true 'count(//gaps//obligation[contains(@criteria, "all-uses")]) =
  //results/criterion[@name="all-uses"]/@open'
assert_page true 'contains(//p[@id="unlisted"], "all-du-paths (")'
structcov report --format=evidence-xml --asil D -o evidence.xml 2>/dev/null
assert_xml true 'count(//gaps//obligation[@criteria="all-du-paths"]) > 10000'

# The first page tells of sidetrips, and the manifest has the proposals.
enter options
build_brake -fplugin-arg-structcov-criteria=all,sidetrip
pass parked
evidence --asil D
assert_lacks "$(<evidence.html)" sidetrips
mkdir proposed && echo 'version = 1' >proposed/proposed.justifications
evidence --asil D --tour=sidetrip --proposals proposed
assert_page true 'contains(//table[1]//tr[th="Du-paths"], "--tour=sidetrip")'
assert_xml proposed/proposed.justifications '//input[@kind="proposals"]/@file'
echo '# edited' >>proposed/proposed.justifications
assert_status 1 structcov verify evidence.html
assert_contains "$STDOUT$STDERR" proposed.justifications
