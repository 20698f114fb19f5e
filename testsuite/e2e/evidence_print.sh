#!/bin/bash
# The evidence prints to numbered pages, and loses nothing off their edge.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/evidence/lib.sh
. "$ROOT/testsuite/data/evidence/lib.sh"
require chromium pdftotext

long=$(printf 'long_%.0s' {1..30})
build_brake "-D$long"
pass parked "$long/skidding"
evidence --asil D --dal A --requirements "$ROOT/testsuite/data/evidence/requirements.csv"
HOME=$PWD chromium --headless --no-sandbox --disable-background-networking --no-pdf-header-footer \
  --user-data-dir="$PWD/profile" --print-to-pdf=evidence.pdf evidence.html >/dev/null 2>&1
pdftotext -layout evidence.pdf
text=$(<evidence.txt)
pages=$(tr -cd '\f' <evidence.txt | wc -c)
assert_contains "$text" "Page $pages of $pages"
assert_contains "${text%%$'\f'*}" 'ASIL D: the structural coverage targets are NOT MET'
assert_contains "$text" "$(sha256sum brake.c | cut -d' ' -f1)"
assert_contains "$text" "$(sha256sum evidence.xml | cut -d' ' -f1)"
assert_contains "$text" 'Approved by'
