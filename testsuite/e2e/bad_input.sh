#!/bin/bash
# Cut files, entities and files past a limit are refused, and a stopped command loses nothing.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/fuzz/project.sh
. "$ROOT/testsuite/fuzz/project.sh"

enter good
make_project
cp "$SAMPLES/chart.scxml" .
afresh() { enter copy && cp -a ../good/. .; }

# refused MESSAGE ARGUMENT...: the time limit is for a command that opens the pipe below.
refused() {
  assert_status 2 timeout 120 structcov "${@:2}"
  assert_contains "$STDERR" "$1"
}

# repeated COUNT TEXT
repeated() { awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'; }

# cuts FILE FIRST COUNT: the fuzzer wants each length to be refused by name.
cuts() {
  afresh
  "$BUILD/testsuite/fuzz/fuzzer" cut "../good/$1" "$1" "$2" "$3" "merge -o ../out.scov $1" ||
    fail "$(<fuzzer.log)"
}
cuts merged.scov 0 "$(wc -c <merged.scov)"
cuts opens.scov 0 400
cuts opens.scov $(($(wc -c <../good/opens.scov) - 100)) 100

# Opening the pipe would block, and the secret would show.
afresh
mkfifo ../pipe
echo SECRET >../secret
with_doctype() { sed -E "0,/<[a-z]+/s||<!DOCTYPE x $2>&|; 0,/(<\/[a-z]+>)/s||$3&|" "../good/$1" >"$1"; }
for target in "file://$SCRATCH/work/"{pipe,secret}; do
  for doctype in "[<!ENTITY e SYSTEM '$target'>]" "[<!ENTITY % p SYSTEM '$target'>%p;]" \
    "SYSTEM '$target'"; do
    for row in 'door.scov.xml report' 'junit.xml report' 'evidence.xml verify evidence.xml' \
      'chart.scxml scenario chart.scxml'; do
      read -ra words <<<"$row"
      with_doctype "${words[0]}" "$doctype" '\&e;'
      refused "${words[0]}" "${words[@]:1}"
      assert_lacks "$STDOUT$STDERR" SECRET
      cp "../good/${words[0]}" .
    done
  done
done

# too_large FILE SIZE ARGUMENT...: the file is a hole, so it takes no room.
too_large() {
  afresh
  truncate -s "${2/ /}" "$1" && truncate -s +1 "$1"
  refused "is larger than $2" "${@:3}"
  assert_contains "$STDERR" "$1"
}
too_large door.scov.xml '2 GiB' report
for file in structcov.ini structcov.justifications requirements.csv; do
  too_large $file '64 MiB' report
done
too_large chart.scxml '64 MiB' scenario chart.scxml
too_large events.csv '64 MiB' sequence --file events.csv
too_large rules.txt '64 MiB' integrity rules.txt
too_large junit.xml '1024 MiB' report
too_large baseline.json '1024 MiB' check --baseline baseline.json
too_large evidence.xml '16 GiB' verify evidence.xml
too_large uart.log '1024 MiB' import uart.log
afresh
refused '/dev/zero is larger than 64 MiB' report --requirements /dev/zero
refused 'cannot read .: Is a directory' report --requirements .

{ printf '@scov1:B' && repeated 270000 00ff; } >zeros.log
refused 'zeros.log:1: the dump that begins here is larger than 64 MiB' import zeros.log
seq -f 'key%g = 1' 101 >keys.ini
refused 'keys.ini:101: this section has more than 100 keys' report --project keys.ini
{ echo "ID,Tests$(repeated 4000 ,x)" && repeated 1000 'a\n'; } >wide.csv
refused 'wide.csv:1001: the table has more than 4000000 cells' report --requirements wide.csv
nested() { repeated "$1" '<testsuite>' && echo '<testcase name="opens"/>' && repeated "$1" '</testsuite>'; }
nested 255 >deep.xml
assert_status 0 structcov report --junit deep.xml
nested 256 >deep.xml
refused 'deep.xml nests elements more than 256 deep' report --junit deep.xml
{ echo '<scxml>' && repeated 300 '<state>' && repeated 300 '</state>' && echo '</scxml>'; } >deep.scxml
refused 'depth' scenario deep.scxml
{ echo '<scxml><state id="hub"><transition event="' && seq -f e%g 50001 && echo '"/></state></scxml>'; } >hub.scxml
refused "hub.scxml: 'hub' listens for more than 50000 events" scenario hub.scxml
sed "s|<gaps>|&$(repeated 300 '<a>')$(repeated 300 '</a>')|" evidence.xml >deep-evidence.xml
refused 'deep-evidence.xml is damaged' verify deep-evidence.xml
repeated 3000 '[' >deep.json
refused 'deep.json:1: ' check --baseline deep.json

# rule_refused MESSAGE RULE
rule_refused() {
  echo "$2" >rules.txt
  assert_status 1 covcc -I"$ROOT/runtime" -fplugin-arg-structcov-integrity=rules.txt \
    -c "$SAMPLES/logging.c"
  assert_contains "$STDERR" "$1"
}
rule_refused "in 'state in 0..1': " 'state in 0..1'
rule_refused 'nested too deeply' "$(repeated 101 '!')speed"
rule_refused 'too long' "$(repeated 1001 speed+)1"

# Past the limit on a file's size, the system kills a command in the middle of its write. The pipe
# closes once its draft is gone.
stopped() {
  afresh
  local status=0
  (ulimit -c 0 -f 0 && exec structcov "$@") 2>&1 | cat >/dev/null || status=$?
  assert_equal XFSZ "$(kill -l "$status")" "the end of structcov $*"
  diff -r ../good .
  assert_status 0 structcov "$@"
}
stopped report --format=json -o baseline.json
stopped report --format=evidence -o evidence.html
stopped report --format=evidence-xml -o evidence.xml
stopped merge -o merged.scov
stopped justify crowded --rule=function --approver=Reviewer
stopped sequence --events 4 -o requirements.csv
stopped scenario chart.scxml -o requirements.csv
