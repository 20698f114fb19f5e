#!/bin/bash
# A sample of scripts/check-workloads: the smallest of its programs, at two levels.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

[[ -e /usr/include/stb/stb_image.h ]] || skip "needs libstb-dev"
LEVELS="-O0 -Os" "$ROOT/scripts/check-workloads" stb
