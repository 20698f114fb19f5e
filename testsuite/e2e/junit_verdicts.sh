#!/bin/bash
# Verdicts from the JUnit XML that real tools write.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/evidence/lib.sh
. "$ROOT/testsuite/data/evidence/lib.sh"
require cmake=4.4 ctest meson pytest-3

build_brake -O2
# Only the test that fails or is skipped reaches the statement that eases the pressure.
cat >try <<END
#!/bin/sh
STRUCTCOV_TEST=\$1 "$PWD/tests" "\$2" && exit "\$3"
END
chmod +x try

# assert_judged JUNIT PASSED LEFT-OUT REASON
assert_judged() {
  assert_status 0 structcov report --format=json -o report.json --junit "$1" brake.o structcov-runs
  assert_figures report.json brake_pressure statement=4/5
  assert_contains "$STDERR" "is left out: $1 says that the test $4"
  assert_lacks "$STDERR" 'match no'
  evidence --asil A --junit "$1" brake.o structcov-runs
  assert_xml passed "//run[@test='$2']/@verdict"
  assert_xml failed "//run[@test='$3']/@standing"
  rm -r structcov-runs
}

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(brake NONE)
enable_testing()
add_test("a&b" "$PWD/try" "a&b" parked 0)
add_test(skids "$PWD/try" skids skidding 1)
END
cmake -B cmake >/dev/null
assert_status 8 ctest --test-dir cmake --output-junit junit.xml
assert_judged cmake/junit.xml 'a&b' skids failed

cat >meson.build <<'END'
project('brake')
test('parks', find_program('try'), args: ['parks', 'parked', '0'])
test('skids', find_program('try'), args: ['skids', 'skidding', '77'], suite: 'unit')
END
meson setup meson >/dev/null
meson test -C meson >/dev/null
assert_judged meson/meson-logs/testlog.junit.xml parks skids 'was skipped'

mkdir unit
cat >unit/test_brake.py <<'END'
import pytest, subprocess
class TestBrake:
    @pytest.mark.parametrize("case,status", [("parked", "0"), ("skidding", "1")])
    def test_it(self, request, case, status):
        subprocess.check_call(["./try", request.node.nodeid, case, status])
END
assert_status 1 pytest-3 --junitxml=pytest.xml unit
name=unit/test_brake.py::TestBrake::test_it
assert_judged pytest.xml "${name}[parked-0]" "${name}[skidding-1]" failed

# judge_written PASSED FAILED XML: the shapes of CUnit, Unity and later Meson.
judge_written() {
  ./try "$1" parked 0
  ./try "$2" skidding 0
  echo "<testsuites>$3</testsuites>" >written.xml
  assert_judged written.xml "$1" "$2" failed
}
judge_written abs/check esp/check '
  <testsuite name="abs"><testcase classname=".abs" name="check"/></testsuite>
  <testsuite name="esp"><testcase classname=".esp" name="check"><failure/></testcase></testsuite>'
judge_written test/test_abs.c/parks test/test_abs.c/skids '<testsuite name="unity">
  <testcase classname="test_abs" name="skids"><failure message="x"/></testcase>
  <testcase classname="test_abs" name="parks"/></testsuite>'
judge_written parks skids '<testsuite name="p"><testcase classname="p" name="p:parks"/>
  <testcase classname="p" name="unit - p:skids"><error/></testcase></testsuite>'

# The worst case of a name holds, and whatever is inside a case belongs to it.
judge_written 'a - b' skids '<x:note/><testcase classname="p" name="p:a - b"/><testcase name="skids"/>
  <testsuite><testcase name="skids"><testcase/><testsuite/><failure/></testcase></testsuite>'

# A skip withdraws a recorded pass, and stays the reason when another test's failure matches nothing.
structcov run --test parks -- ./tests parked
./tests skidding
echo '<testsuite><testcase name="parks"><skipped/></testcase>
  <testcase name="ghost"><failure/></testcase></testsuite>' >junit.xml
assert_status 0 structcov report --format=json -o report.json --junit junit.xml brake.o structcov-runs
assert_figures report.json '' function=0/2
assert_contains "$STDERR" 'says that the test was skipped'
rm -r structcov-runs

# A pass in JUnit never lifts a recorded failure, and what matched nothing is named.
assert_status 1 structcov run --test skids -- ./try skids skidding 1
./try stray parked 0
echo '<testsuite><testcase name="skids"/><testcase name="ghost"/></testsuite>' >junit.xml
assert_status 1 structcov check --min statement=100 --junit junit.xml brake.o structcov-runs
assert_contains "$STDERR" 'is left out: the test failed'
assert_contains "$STDERR" 'JUnit cases that match no run (1): "ghost"'
assert_contains "$STDERR" 'count without a verdict (1): "stray"'

# The hits of a failure that matches nothing may be in any run without a verdict.
echo '<testsuite><testcase name="ghost"><failure/></testcase></testsuite>' >junit.xml
echo 'junit = junit.xml' >structcov.ini
assert_status 0 structcov report --format=json -o report.json brake.o structcov-runs
assert_figures report.json '' function=0/2
assert_contains "$STDERR" 'may hold the hits of "ghost"'

# refuses XML MESSAGE
refuses() {
  printf %s "$1" >junit.xml
  assert_status 2 structcov report brake.o structcov-runs
  assert_contains "$STDERR" "$2"
}
refuses '' junit.xml
refuses '<testsuite><testcase name="a"/>' 'junit.xml:1: this JUnit XML is damaged or cut short'
refuses '<coverage/>' 'at least one <testcase>'
refuses '<!DOCTYPE a [<!ENTITY e SYSTEM "brake.c">]><testcase name="&e;"/>' DOCTYPE
refuses '<a b="&x;" b="1">' "cut short (Entity 'x' not defined)"
refuses "$(printf '<a>%.0s' {1..300})" 'more than 256 deep'
refuses $'<?xml version="1.0" encoding="EUC-JP"?><a><testcase name="a"/>'"$(printf '%200s' '')"$'\xff\xff</a>' junit.xml
rm junit.xml
assert_status 2 structcov report brake.o structcov-runs
assert_contains "$STDERR" 'cannot read junit.xml'
