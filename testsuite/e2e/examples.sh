#!/bin/bash
# The examples run through to the figures that the README gives for them.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

run_example() {
  EXAMPLE_FOLDER=$SCRATCH/work assert_status 0 "$ROOT/examples/run" "$1"
  cd "$SCRATCH/work/$1"
  structcov report --format=json -o report.json
}

run_example leap-year
assert_figures report.json "" function=1/1 mcdc=3/3 mcdc-masking=3/3

run_example average
assert_figures report.json "" branch=4/4 all-defs=7/7 all-uses=15/19 all-du-paths=15/21

run_example brake
assert_contains "$STDOUT" 'speed > 200'
assert_figures report.json "" statement=8/8 branch=6/6 mcdc=4/5
assert_status 1 structcov check --min mcdc=100
structcov run --test high-speed -- ./tests high-speed
assert_status 0 structcov check --min mcdc=100
