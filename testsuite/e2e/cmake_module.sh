#!/bin/bash
# The installed CMake module measures a project or a target, and CTest's verdicts are structcov's.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=testsuite/installing.sh
. "$ROOT/testsuite/installing.sh"
require cmake=4.4 ctest

prefix="$SCRATCH/my tools"
make_in "$ROOT" install PREFIX="$prefix" >/dev/null
PATH=$prefix/bin:$PATH

# Each test calls the function of its name, so the figures tell which tests counted.
passing=(plain odd_arguments fails_as_it_should says_fine)
others=(fails should_have_failed says_bad lacks_fine skipped crashes)
mkdir -p source/tests
printf 'void %s(void) {}\n' "${passing[@]}" "${others[@]}" >source/marks.c
{
  printf '#include <%s.h>\n' stdio stdlib string structcov
  printf 'void %s(void);\n' "${passing[@]}" "${others[@]}"
  echo 'int main(int argc, char **argv) {'
  for name in "${passing[@]}" "${others[@]}"; do
    echo "  if (!strcmp(argv[1], \"$name\")) $name();"
  done
  echo '  if (argc == 6) return strcmp(argv[3], "a;b") || *argv[4] || strcmp(argv[5], "c\"d");'
  echo '  puts(argv[3]); fflush(stdout);'
  echo '  if (!strcmp(argv[1], "crashes")) abort();'
  echo '  return atoi(argv[2]);'
  echo '}'
} >source/tests/driver.c
cat >source/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 4.4)
project(marks C)
enable_testing()
find_package(Structcov 0.1 REQUIRED)
if(NOT ONE_TARGET)
  structcov_enable(CRITERIA mcdc EXCLUDE *nothing.c *nowhere.c)
endif()
add_library(marks marks.c)
add_subdirectory(tests)
if(ONE_TARGET)
  structcov_enable(TARGETS driver)
endif()
END
cat >source/tests/CMakeLists.txt <<'END'
add_executable(driver driver.c)
target_link_libraries(driver marks)
add_test(NAME odd_arguments COMMAND driver odd_arguments 1 "a;b" "" "c\"d")
function(try name status output)
  add_test(NAME ${name} COMMAND driver ${name} ${status} ${output})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT A=b ${ARGN})
endfunction()
try(plain 0 -)
try(fails 1 -)
try(fails_as_it_should 1 - WILL_FAIL TRUE)
try(should_have_failed 0 - WILL_FAIL TRUE)
try(says_fine 1 fine PASS_REGULAR_EXPRESSION "f[i]+ne")
try(lacks_fine 0 - PASS_REGULAR_EXPRESSION fine)
try(says_bad 0 bad FAIL_REGULAR_EXPRESSION bad)
try(skipped 0 later SKIP_REGULAR_EXPRESSION later)
try(crashes 0 - WILL_FAIL TRUE)
END

cmake -S source -B build -DCMAKE_C_COMPILER="$TARGET_CC" >/dev/null
cmake --build build >/dev/null
assert_status 8 env -C build ctest
assert_lacks "$STDERR" "CMake Warning"
assert_equal "$(printf '%s\n' "${passing[@]}" | sort)" "$(awk '/ Passed /{print $4}' <<<"$STDOUT" | sort)"
assert_status 0 structcov report --format=json -o report.json build
for name in "${passing[@]}"; do assert_figures report.json "$name" function=1/1; done
for name in "${others[@]}"; do assert_figures report.json "$name" function=0/1; done
assert_contains "$(structcov report build 2>&1)" says_bad

cmake -S source -B build -DONE_TARGET=ON >/dev/null
find build \( -name '*.scov' -o -name '*.scov.xml' \) -delete
cmake --build build --clean-first >/dev/null
env -C build/tests ctest -R plain >/dev/null
assert_status 0 structcov report --format=json -o report.json build
assert_equal main "$(jq -r '.functions[].name' report.json)"
assert_figures report.json main function=1/1

rm "$prefix"/lib/structcov/*/structcov.so
assert_status 1 cmake -S source -B build
assert_contains "$STDERR" install-plugin
