#!/bin/bash
# Each link in the documentation reaches a file and its heading, and the README lists every page.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"

# shellcheck disable=SC2016
prose_of() { sed '/^```/,/^```/d' "$1"; }

anchors_of() {
  prose_of "$1" | sed -n 's/^##* //p' | tr '[:upper:] ' '[:lower:]-' | tr -cd 'a-z0-9_\n-'
}

check_links() {
  local link file
  while read -r link; do
    file=$(dirname "$1")/${link%%#*}
    [[ $link != '#'* ]] || file=$1
    assert_file "$file"
    [[ $link != *'#'* ]] || assert_contains " $(anchors_of "$file" | xargs) " " ${link#*#} "
  done < <(prose_of "$1" | grep -oP '\]\(\K(?!https?:)[^) ]+(?=\))' || true)
}
mapfile -t pages < <(find "$ROOT"/{docs,examples,testsuite} -name '*.md')
check_each check_links "$ROOT"/*.md "${pages[@]}"

for page in "$ROOT"/docs/*.md; do
  grep -qF "(docs/${page##*/})" "$ROOT/README.md" || fail "the README does not list ${page##*/}"
done
