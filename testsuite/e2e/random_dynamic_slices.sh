#!/bin/bash
# On random programs, a dynamic slice is what a twin that tracks its own lines prints, and lies within
# the static slice.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

lines_of() { structcov slice --format=json "$@" | jq -r '.lines[] | "\(.file) \(.line)"' | sort; }

assert_within_static() {
  lines_of "$@" >static
  assert_equal "" "$(comm -23 dynamic static)" "outside the static slice $*"
}

check_seed() {
  local name point
  enter "$1"
  awk -v seed="$1" -f "$ROOT/testsuite/data/dynamic/random.awk"
  "$TARGET_CC" -w twin.c -o twin
  ./twin >wanted
  covcc -fplugin-arg-structcov-trace=on main.c other.c -o program
  structcov run --test once -- ./program
  for name in g0 g1 g2 g3; do
    point=main.c:$(grep -n "seen. = $name" main.c | cut -d: -f1):$name
    lines_of --backward "$point" --test once >dynamic
    assert_same_files <(sed -n "s/^$name //p" wanted | sort) dynamic
    assert_within_static --backward "$point"
  done
  lines_of --forward main.c:5 --test once >dynamic
  assert_within_static --forward main.c:5
}

# shellcheck disable=SC2086
check_each check_seed ${SEEDS:-$(seq "$(sample_size 6)")}
