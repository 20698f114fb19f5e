#!/bin/bash
# Random decisions of 1 to 1,000 conditions earn the figures that a naive reference gives them.
# SEEDS="1 2 3" chooses other programs.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/reference/compare.sh
. "$ROOT/testsuite/reference/compare.sh"

for seed in ${SEEDS:-$(seq "$(sample_size 3)")}; do
  compare_with_reference "decisions $seed" -O0
  compare_with_reference "decisions $seed" -O2 -fplugin-arg-structcov-criteria=mcdc
done
