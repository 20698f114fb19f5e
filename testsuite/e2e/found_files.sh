#!/bin/bash
# Which files under a path are read, and which of several builds of a source is the unit.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/data/builds/lib.sh
. "$ROOT/testsuite/data/builds/lib.sh"

# refuses MESSAGE [ARGUMENT...]
refuses() {
  assert_status 2 structcov report "${@:2}"
  assert_contains "$STDERR" "$1"
}

# write NAME [FILE]: a source with one function.
write() { echo "int $1(void) { return 0; }" >"${2:-door.c}"; }

enter kinds
write door
covcc -shared -fPIC door.c -o libdoor.so.1
chmod -x libdoor.so.1
rm ./*.scov.xml
ln -s nowhere dangling
ln libdoor.so.1 again.so
mkfifo pipe.o
touch empty.scov-events
assert_listed door ./ .//libdoor.so.1
rm again.so
assert_listed door
refuses 'cannot read missing' missing
refuses 'cannot read dangling' dangling
refuses 'door.c is not a folder' door.c
refuses 'No such file' ''
ln -s nowhere lost.scov.xml
refuses 'cannot read lost.scov.xml: No such file'
rm lost.scov.xml && mkfifo pipe.scov
refuses 'pipe.scov is not a regular file'
rm pipe.scov door.c
refuses 'door.c is missing; name the folder'

# The sources decide between an object and the sidecar beside it; if both fit, the newer stays.
enter beside
write old
covcc -c door.c
mv door.o old
write new
covcc -c door.c
cp old door.o
assert_listed new
covcc -Dnew=older -c door.c
mv door.o old
covcc -c door.c
cp old door.o && touch -d yesterday door.o
assert_listed 'new older'

# An object's name may have no suffix.
enter bare
write door
mkdir a.b
covcc -c door.c -o door
covcc -c door.c -o a.b/door
covcc -Ddoor=other -c door.c -o other.o
cp other.o door && cp other.o a.b/door && chmod +x door a.b/door
assert_listed other

# Archives that are out of date for one source are not believed for another that has changed.
enter archives
write door && write lock lock.c
covcc -c door.c lock.c
ar rc one.a door.o lock.o && cp one.a two.a
rm lock.o lock.scov.xml
write new && write edited lock.c
covcc -c door.c
assert_listed new
assert_contains "$STDERR" 'lock.c is not measured'

# with_copy BYTES-FILE [TARGET]: door.o, with nothing but that as its copy of a sidecar.
with_copy() {
  objcopy -I binary -O "${2:-elf32-little}" --rename-section .data=.structcov.sidecars "$1" door.o
}
# patch FILE OFFSET BYTES
patch() { printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

enter copies
write door
covcc -c door.c
objcopy --dump-section .structcov.sidecars=copy door.o
rm door.scov.xml
read -ra size < <(od -An -j4 -N4 -tx1 copy)
cp copy big && patch big 0 "\0\0\0\1$(printf '\\x%s' "${size[3]}" "${size[2]}" "${size[1]}" "${size[0]}")"
with_copy big elf32-big
assert_listed door
with_copy big
refuses 'door.o was built with another version'
head -c 10 copy >short && with_copy short
ar rc both.a door.o short
refuses 'sidecar in both.a is damaged' both.a
for offset in 24 31; do
  cp copy edited && patch edited $offset '\xff\xff\xff\xff\xff\xff\xff\xff' && with_copy edited
  refuses 'sidecar in door.o is damaged' door.o
done

# A section may have no bytes in the file, but not bytes past its end.
with_copy copy
header=$(($(od -An -j32 -N4 -tu4 door.o) + 40))
patch door.o $((header + 16)) '\xff\xff\xff\0'
refuses 'sidecar in door.o is damaged' door.o
with_copy copy
patch door.o $((header + 4)) '\x08'
refuses 'found no sidecar' door.o
