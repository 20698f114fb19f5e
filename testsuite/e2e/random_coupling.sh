#!/bin/bash
# Random units that share globals earn the coupling that an interpreter sees.
# SEEDS="1 2 3" chooses other programs.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/reference/compare.sh
. "$ROOT/testsuite/reference/compare.sh"

for seed in ${SEEDS:-1 2 3}; do
  compare_with_reference "coupling $seed" -O0 -fplugin-arg-structcov-criteria=coupling
  compare_with_reference "coupling $seed" -O2 -fplugin-arg-structcov-criteria=all
done
