#!/bin/bash
# Installing under PREFIX and DESTDIR, the man page, the completion, and the source tarball.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/installing.sh
. "$ROOT/testsuite/installing.sh"
require git groff

files_under() { find "$1" ! -type d | sort; }

# A private prefix gets everything, and nothing outside it changes.
prefix="$SCRATCH/my tools"
install /bin/true "$SCRATCH/built/structcov-extra"
make_in "$ROOT" install PREFIX="$prefix" DESTDIR="$SCRATCH/stage" >/dev/null
assert_equal "$(files_under "$SCRATCH/stage$prefix")" "$(files_under "$SCRATCH/stage")"
(umask 077 && make_in "$ROOT" install PREFIX="$prefix") >/dev/null
assert_equal "" "$(find "$prefix" ! -perm -o=r)" "unreadable files"
for file in libexec/structcov/structcov-extra share/structcov/{schemas/sidecar.xsd,runtime/LICENSE} \
  share/doc/structcov/{docs/install.md,examples/brake/brake.c}; do
  assert_file "$prefix/$file"
done
PATH=$prefix/bin:$PATH
assert_measures "$TARGET_CC" -fplugin="$(echo "$prefix"/lib/structcov/*/structcov.so)" -I"$prefix/include"

# completions WORD...: what is offered for the last word.
completions() {
  COMP_WORDS=(structcov "$@") COMP_CWORD=$#
  _structcov structcov "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "${COMPREPLY[*]}"
}
# shellcheck source=scripts/completion.bash
. "$prefix/share/bash-completion/completions/structcov"
assert_equal report "$(completions repo)"
assert_equal --format= "$(completions report --forma)"
assert_equal json "$(completions report --format = jso)"
assert_equal json "$(completions report --format jso)"
assert_equal "" "$(completions run -- ./tests --te)"

# The man page and the completion know every option of every command.
assert_status 0 groff -ww -man -Tascii -P-cbou "$prefix/share/man/man1/structcov.1"
assert_equal "" "$STDERR" "groff's warnings"
for command in $(_structcov_commands structcov); do
  section=$(sed -n "/^STRUCTCOV ${command^^}\$/,/^[A-Z]/p" <<<"$STDOUT")
  assert_contains "$section" "Example"
  structcov "$command" --help >help.txt
  while read -r option; do
    [[ $option == --help* ]] || assert_contains "$section" "$option"
    assert_contains "$(completions "$command" --)" "$option"
  done < <(grep '^  -' help.txt | sed 's/^  //; s/  .*//' | grep -o -- '--[a-z-]*')
done

touch "$prefix/bin/other"
make_in "$ROOT" uninstall PREFIX="$prefix"
assert_equal "$prefix/bin/other" "$(files_under "$prefix")"

# A refusal installs nothing.
mkdir -p taken/usr/lib && touch taken/usr/lib/structcov.so
assert_status 2 make_in "$ROOT" install DESTDIR="$PWD/taken"
assert_contains "$STDERR" "belongs to another installation"
assert_status 2 make_in "$ROOT" install DESTDIR="$PWD/taken/" PREFIX=tools
assert_contains "$STDERR" "absolute path"
printf '#!/bin/sh\ncase "$*" in *-fplugin=*) exit 1; esac\nexec %s "$@"\n' "$TARGET_CC" >other-gcc
chmod +x other-gcc
assert_status 2 make_in "$ROOT" install-plugin DESTDIR="$PWD/taken" TARGET_CC="$PWD/other-gcc"
assert_contains "$STDERR" "its own BUILD"
make_in "$ROOT" uninstall DESTDIR="$PWD/taken"
assert_equal taken/usr/lib/structcov.so "$(files_under taken)"

# Two clones of a commit give the same tarball, whatever their settings.
enter dist
mkdir first
tar -c -C "$ROOT" --exclude={./.git,./build} . | tar -x --no-same-owner -C first
git -C first init -q
git -C first add .
git -C first -c user.name=test -c user.email=test@example.invalid commit -qm test
(umask 077 && git clone -q -c tar.umask=077 -c core.autocrlf=input "file://$PWD/first" second)
touch second/stray.c
make -s -C first dist BUILD="$PWD/one" >/dev/null
assert_status 0 make -s -C second dist BUILD="$PWD/two"
assert_contains "$STDERR" "uncommitted changes are left out"
cmp one/*.tar.gz two/*.tar.gz

# The tarball has every prerequisite of a build, and installs without git.
tar -xf one/*.tar.gz
mkdir no-git && ln -s /bin/false no-git/git
PATH=$PWD/no-git:$PATH
make -C structcov-* --dry-run all >/dev/null
make_in structcov-* install DESTDIR="$PWD/stage" >/dev/null
assert_file stage/usr/local/share/man/man1/structcov.1
assert_status 2 make_in structcov-* dist
assert_contains "$STDERR" "needs a git clone"
