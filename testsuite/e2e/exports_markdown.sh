#!/bin/bash
# GitHub's renderer shows all that users wrote as code.
# shellcheck source=testsuite/exporting.sh
. "$(dirname "$0")/../exporting.sh"

require git xmllint cmark-gfm

name=$'@everyone <img src=x> | #1 ```` [a](b)\n```\n/close'
git init -q
cat >'```@team|<b>.c' <<'EOF'
int main(int argc, char **argv) { return argc > 5 && argv[1] == "``` </details> @all | <script>"; }
EOF
covcc -w ./*.c -o odd
structcov run --test "$name" -- ./odd
assert_status 1 structcov run --test "failing $name" -- sh -c './odd; false'
structcov report --format=markdown -o comment.md
{ echo '<body>' && cmark-gfm --unsafe -e table -e autolink comment.md && echo '</body>'; } >comment.xml

code=$(xpath comment.xml '//pre/code/text()')
# shellcheck disable=SC2016
assert_contains "$code" 'test "@everyone &lt;img src=x&gt; | #1 ```` [a](b)\x0A```\x0A/close"'
assert_contains "$code" '``` &lt;/details&gt; @all | &lt;script&gt;'
assert_contains "$code" 'failing @everyone'
assert_lacks "$(xpath comment.xml '//text()[not(ancestor::pre)]')" @
assert_equal 0 "$(xpath comment.xml 'count(//img | //a | //b | //script | //tbody/tr[count(td) != 6])')"
assert_equal 0/2 "$(xpath comment.xml 'string(//tr[td[1] = "mcdc"]/td[2])')"
