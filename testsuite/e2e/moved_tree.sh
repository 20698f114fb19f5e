#!/bin/bash
# A tree is reported where it is now, and against the sources that are there.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/builds/lib.sh
. "$ROOT/testsuite/data/builds/lib.sh"

assert_door_is() {
  assert_whole "${@:2}"
  assert_equal "$1" "$(jq -r '.functions[] | select(.name == "hit_door").file' <<<"$STDOUT")"
}

work=$(realpath "$SCRATCH/work")
new_tree old
map=-ffile-prefix-map=$work/old=$work/installed
build_tree CFLAGS="$CFLAGS $map" CXXFLAGS="$CXXFLAGS $map"
./program
cd "$work"

# A copy uses its own sources, though the original's still match.
cp -r old copy
assert_door_is copy/lib/door.c copy
for file in lib/door.c lib/door.h; do
  echo >>"copy/$file"
  assert_status 2 structcov report copy
  assert_contains "$STDERR" "copy/$file changed after it was compiled"
  cp "old/$file" "copy/$file"
done

# A unit that has not moved may be reported with it.
mkdir fixed
echo 'int fixed(void) { return 0; }' >fixed/fixed.c
(cd fixed && covcc -c fixed.c)
assert_listed "door fixed main main unused" copy fixed

# A run from before the move is of another build once one source is compiled again.
(cd copy/build && covcc -DEXTRA -c ../lib/door.c)
assert_hit "" copy
assert_contains "$STDERR" "it ran another build of"

# A build folder that moved alone is not misled by a namesake.
mkdir elsewhere
cp -r old/build elsewhere/
echo 'int other;' >elsewhere/door.c
assert_door_is old/lib/door.c elsewhere

mv old "new place"
assert_door_is "new place/lib/door.c" "new place"

# Sources and build have parted.
assert_status 2 structcov report elsewhere
assert_contains "$STDERR" --root
assert_door_is "new place/lib/door.c" --root "new place" elsewhere
assert_status 0 structcov check --root "new place" --min function=75 elsewhere
assert_status 0 structcov explain --root "new place" door.c elsewhere
assert_contains "$STDOUT" "new place/lib/door.c:3"
assert_status 2 structcov report --root nowhere elsewhere
assert_contains "$STDERR" "--root nowhere is not a folder"
(cd "new place" && assert_door_is lib/door.c ../elsewhere)
rm elsewhere/door.c
mv "new place" installed
assert_door_is installed/lib/door.c elsewhere
