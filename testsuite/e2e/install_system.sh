#!/bin/bash
# After `make install` or `dpkg -i`, both spellings of the flag work with the checkout removed.
# It installs for real, into overlays that only this test's mount namespace sees.
if [[ ${1:-} != --private ]] && unshare --map-root-user --mount true 2>/dev/null; then
  # Root keeps its own identity, to be able to write in folders of any group.
  ((EUID == 0)) && unshare --mount true 2>/dev/null && exec unshare --mount bash "$0" --private
  exec unshare --map-root-user --mount bash "$0" --private
fi
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/installing.sh
. "$ROOT/testsuite/installing.sh"
require dpkg dpkg-shlibdeps
! is_sanitized || skip "no package can depend on the sanitizers' libraries"
[[ ${1:-} == --private ]] || skip "needs a private mount namespace"
[[ $TARGET_CC == gcc ]] || skip "needs the system's gcc as TARGET_CC"

# /mnt hides the layers, so that the scratch folder holds no mount when it is removed.
[[ $SCRATCH$ROOT$BUILD != */mnt/* ]] || skip "needs /mnt to be unused"
mount -t tmpfs tmpfs /mnt || skip "may not mount"
layers=(/usr)
compiler_home=$(realpath "$(gcc -print-file-name=plugin)/..")
[[ $compiler_home == /usr/* ]] || layers+=("$compiler_home")
for folder in "${layers[@]}" /var/lib/dpkg; do
  mkdir -p "/mnt$folder"/{upper,work}
  mount -t overlay overlay -o "lowerdir=$folder,upperdir=/mnt$folder/upper,workdir=/mnt$folder/work" \
    "$folder" || skip "may not mount an overlay"
done
touch /usr/local/bin/probe || skip "may not write under /usr, even in an overlay"
rm /usr/local/bin/probe
! gcc -fplugin=structcov -fsyntax-only -xc /dev/null 2>/dev/null || skip "structcov is installed already"
PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin

assert_both_spellings() {
  hash -r
  assert_measures gcc -fplugin=structcov
  assert_measures gcc -fplugin=structcov.so -fplugin-arg-structcov-criteria=mcdc -flto
}

assert_nothing_left() {
  local written=("${layers[@]/#//mnt}")
  assert_equal "" "$(find "${written[@]/%//upper}" -type f -o -type l -o -iname '*structcov*')" "left behind"
}

mkdir "$SCRATCH/checkout"
tar -c -C "$ROOT" --exclude={./.git,./build} . | tar -x -C "$SCRATCH/checkout"
package=$(make_in "$SCRATCH/checkout" deb | tail -n 1)
mv "$package" "$SCRATCH/structcov.deb"
make_in "$SCRATCH/checkout" install >/dev/null

# A second compiler: this one, but with a name and a plugin folder of its own.
mkdir -p "$SCRATCH"/second/{plugin,include}
second=$SCRATCH/second/gcc
printf '#!/bin/sh\n[ "$*" = -dumpmachine ] && exec echo second\nexec gcc -B%s/ "$@"\n' "${second%/*}" >"$second"
chmod +x "$second"
assert_status 1 "$second" -fplugin=structcov.so -fsyntax-only -xc /dev/null
assert_contains "$STDERR" "no plugin is installed for this compiler"
make_in "$SCRATCH/checkout" install-plugin TARGET_CC="$second" >/dev/null

rm -r "$SCRATCH"/{checkout,built}
assert_both_spellings
assert_measures "$second" -fplugin=structcov.so
make_in "$ROOT" uninstall-plugin TARGET_CC="$second"
assert_equal "$second" "$(find "$SCRATCH/second" ! -type d)"
assert_measures gcc -fplugin=structcov.so
make_in "$ROOT" uninstall
assert_nothing_left

depends=$(dpkg-deb --field "$SCRATCH/structcov.deb" Depends)
assert_contains "$depends" libxml2
# A trigger would write outside the overlays.
dpkg --no-triggers --log=/dev/null --install "$SCRATCH/structcov.deb" >/dev/null
assert_both_spellings
assert_status 2 make_in "$ROOT" install-plugin BUILD="${PLUGIN%/*}" -o "$PLUGIN"
assert_contains "$STDERR" "belongs to another installation"
dpkg --no-triggers --log=/dev/null --remove structcov >/dev/null
assert_nothing_left
