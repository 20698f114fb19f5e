#!/bin/bash
# Random functions earn the edge pairs, prime paths, complete paths and sidetrips of their traces.
# SEEDS="1 2 3" chooses other programs.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/reference/compare.sh
. "$ROOT/testsuite/reference/compare.sh"

argument=-fplugin-arg-structcov
routes='edge-pair prime-path path'
for seed in ${SEEDS:-5}; do
  limit=${PATH_LIMIT:-1000}
  TOUR=sidetrip compare_with_reference "functions $seed 4096 $limit $routes sidetrip" \
    -O0 $argument-criteria=all $argument-path-limit="$limit"
  compare_with_reference "functions $seed 4096 $limit $routes" \
    -O2 $argument-criteria=all $argument-path-limit="$limit"
  TOUR=sidetrip compare_with_reference "functions $seed 20 12 $routes sidetrip" \
    -O0 $argument-criteria=all $argument-path-limit=12 $argument-du-path-limit=20
  TOUR=sidetrip compare_with_reference "functions $seed 4096 0 sidetrip" \
    -O$((seed % 2 * 2)) $argument-criteria=sidetrip
  for criterion in $routes; do
    compare_with_reference "functions $seed 0 $limit $criterion" \
      -O$((seed % 2 ? 0 : 2)) $argument-criteria="$criterion" $argument-path-limit="$limit"
  done
done
