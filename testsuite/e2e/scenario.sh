#!/bin/bash
# How SCXML is flattened, what is refused, and the formats of scenarios.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

model() {
  {
    echo '<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:s="urn:structcov:scenario">'
    cat
    echo '</scxml>'
  } >model.scxml
}

# assert_steps "SOURCE EVENT TARGET"...: these are all the flat transitions.
assert_steps() {
  assert_status 0 structcov scenario model.scxml --format=csv
  assert_equal "$(printf '%s\n' "$@" | sort)" \
    "$(sed 1d <<<"$STDOUT" | cut -d, -f3-5 | tr , ' ' | sort -u)"
}

assert_refused() {
  model <<<"$1"
  assert_status 2 structcov scenario model.scxml
  assert_contains "$STDERR" "$2"
}

# A child's transition hides its parent's; a descriptor matches by prefix; a shadowed one is named.
model <<'END'
<state id="p" initial="b"><transition event="e.*" target="z"/>
  <state id="a"/>
  <state id="b"><transition event="e.x" target="a" s:cases="lo hi"/><transition event="e.x"/></state>
</state><final id="z"/>
END
assert_steps "b e.x:lo a" "b e.x:hi a" "b e z" "a e z"
assert_contains "$STDERR" "model.scxml:4: unreachable"

# Regions move together, the earlier of two that conflict wins, and final states raise done.state.
model <<'END'
<parallel id="p"><transition event="done.state.p" target="z"/>
  <state><state id="a"><transition event="go" target="a2"/><transition event="out" target="y"/></state>
    <final id="a2"/></state>
  <state><state id="b"><transition event="go" cond="!In('a2')" target="b2"/>
    <transition event="out" target="z" s:required="false"/></state><final id="b2"/></state>
</parallel><state id="y"/><state id="z"/>
END
assert_steps "a+b go z" "a+b out y"

history() {
  model <<END
<state id="off"><transition event="on" target="h"/></state>
<state id="p"><history id="h" type="$1"><transition target="q"/></history>
  <transition event="off" target="off"/>
  <state id="q"><state id="a"><transition event="e" target="b"/></state><state id="b"/></state></state>
END
}
history shallow
assert_steps "off on a" "a e b" "a off off [h=q]" "b off off [h=q]" "off [h=q] on a"
history deep
assert_steps "off on a" "a e b" "a off off [h=a]" "b off off [h=b]" "off [h=a] on a" "off [h=b] on b"

# Counters are unrolled only if a guard depends on them.
model <<'END'
<datamodel><data id="n" expr="0"/><data id="total" expr="0"/></datamodel>
<state id="a"><transition cond="n >= 1 + 2 * 1 - 1" target="locked"/>
  <transition event="bad"><assign location="n" expr="n + 1"/></transition>
  <transition event="ok"><assign location="total" expr="total + 1"/></transition></state>
<state id="locked"/>
END
assert_steps "a [n=0] bad a [n=1]" "a [n=1] bad locked [n=2]" "a [n=0] ok a [n=0]" "a [n=1] ok a [n=1]"

# The digits show the order of exit, transition and entry. An internal transition keeps its source.
digit() { echo "<assign location='n' expr='n * 10 + $1'/>"; }
model <<END
<datamodel><data id="n" expr="0"/></datamodel>
<state id="p"><onentry>$(digit 1)</onentry><onexit>$(digit 2)</onexit>
  <transition event="in" cond="n == 1" type="internal" target="b">$(digit 3)</transition>
  <transition event="ex" cond="n == 1" target="b">$(digit 3)<raise event="r"/></transition>
  <transition event="r"><if cond="n &lt; 9">$(digit 6)<elseif cond="true"/>$(digit 7)<else/>$(digit 8)</if></transition>
  <state id="a"><onexit>$(digit 4)</onexit></state><state id="b"><onentry>$(digit 5)</onentry></state></state>
END
assert_steps "a [n=1] in b [n=1435]" "a [n=1] ex b [n=1423157]"

assert_refused '<state id="a"><invoke/></state>' "model.scxml:2: <invoke> is not supported"
assert_refused '<state id="a"><transition event="e" time="3"/></state>' "must be in the namespace"
assert_refused '<state id="a"><transition event="e" s:tme="3"/></state>' "'tme'"
assert_refused '<state id="a"><transition event="e" s:time="-1"/></state>' "not '-1'"
assert_refused '<state id="a"><transition event="e" target="b"/></state>' "no state has the id 'b'"
assert_refused '<state id="a"><transition cond="f(1)"/></state>' 'at "f(1)"'
assert_refused '<state id="a"><transition target="a"/></state>' "loop that needs no event"
assert_refused '<state id="a"><transition target="a b"/></state><state id="b"/>' "cannot be active"
assert_refused '<state id="a"/><state id="a"/>' "used twice"
assert_refused '<state id="a">' "model.scxml:3: this is not well-formed"
assert_refused '' "needs a default transition"
assert_refused '<datamodel><data id="n" expr="0"/></datamodel><state id="a">
  <transition event="e" cond="n >= 0"><assign location="n" expr="n+1"/></transition></state>' \
  "state explosion"
echo '<!DOCTYPE scxml [<!ENTITY e SYSTEM "other.xml">]><scxml>&e;</scxml>' >model.scxml
assert_status 2 structcov scenario model.scxml
assert_contains "$STDERR" DOCTYPE

player=$ROOT/examples/media-player/player.scxml
structcov scenario "$player" --format=json -o plan.json
assert_equal 1 "$(jq '[.scenarios[].steps[] | select(.wait > 0)] | length' plan.json)" "manual steps"
printf 'insert,play,seek:end,seek,eject\nmount_image,pause\n' >tests.csv
assert_status 1 structcov scenario "$player" --replay tests.csv
assert_contains "$STDOUT" "tests.csv:2: step 2 does not conform: 'pause' in state stopped"
assert_contains "$STDOUT" "MISSING  playing --seek:start--> playing"
assert_contains "$STDOUT" "covered: 4/12"

model <<<'<state id="a"><transition event="&quot;\&lt;b&gt;??/"/></state>'
structcov scenario model.scxml --format=cunit | "$TARGET_CC" -std=c11 -Wall -Werror -fsyntax-only -xc -
require dot
assert_contains "$(structcov scenario model.scxml --format=svg)" '&quot;\&lt;b&gt;??/'
