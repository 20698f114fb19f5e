#!/bin/bash
# A sample of scripts/check-csmith, one program of it with forced garbage collection.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

require csmith
"$ROOT/scripts/check-csmith" "$(sample_size 6)" 1
