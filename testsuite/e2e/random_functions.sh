#!/bin/bash
# Random functions earn the figures that their full execution traces give them.
# SEEDS="1 2 3" chooses other programs.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/reference/compare.sh
. "$ROOT/testsuite/reference/compare.sh"

for seed in ${SEEDS:-$(seq "$(sample_size 4)")}; do
  compare_with_reference "functions $seed 4096" -O0
  compare_with_reference "functions $seed 4096" -O2
  compare_with_reference "functions $seed 20" -O0 -fplugin-arg-structcov-du-path-limit=20
  compare_with_reference "functions $seed 0" -O2 -fplugin-arg-structcov-criteria=mcdc
done
