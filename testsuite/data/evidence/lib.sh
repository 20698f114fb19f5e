# shellcheck shell=bash
# What the tests of the evidence, requirements and JUnit verdicts have in common.
export SOURCE_DATE_EPOCH=1700000000

# build_brake [ARGUMENT...]: ./tests, with only brake.c in scope.
build_brake() {
  cp "$ROOT"/examples/brake/*.[ch] .
  covcc "$@" -c brake.c
  "$TARGET_CC" brake.o brake_test.c -o tests
}

# pass TEST...: the last part of a name chooses the case.
pass() {
  local test
  for test; do structcov run --test "$test" -- ./tests "${test##*/}"; done
}

# evidence [OPTION...]: writes evidence.html and a valid evidence.xml.
evidence() {
  assert_status 0 structcov report --format=evidence -o evidence.html "$@"
  xmllint --noout --schema "$ROOT/docs/schemas/evidence.xsd" evidence.xml 2>"$SCRATCH/invalid" ||
    fail "$(<"$SCRATCH/invalid")"
}

# assert_xml WANTED XPATH
assert_xml() {
  assert_equal "$1" "$(xmllint --xpath "string($2)" evidence.xml)" "$2"
}

# assert_page WANTED XPATH
assert_page() {
  assert_equal "$1" "$(xmllint --html --xpath "normalize-space($2)" evidence.html 2>/dev/null)" "$2"
}
