# Read by ctest before the project's tests, to send each through run-test. By then CMake has
# resolved target names, generator expressions and emulators, so the project changes no add_test.
if(COMMAND _structcov_forward)
  return()
endif()
set_property(GLOBAL PROPERTY STRUCTCOV_RUN_TEST "${CMAKE_CURRENT_LIST_DIR}/run-test")

# Sets `arguments` to code that passes on the caller's, keeping empty ones and semicolons.
macro(_structcov_forward count)
  set(arguments "")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(APPEND arguments " \"\${ARGV${index}}\"")
  endforeach()
endmacro()

function(add_test name)
  get_property(run_test GLOBAL PROPERTY STRUCTCOV_RUN_TEST)
  _structcov_forward(${ARGC})
  cmake_language(EVAL CODE "_add_test(\"\${name}\" \"\${run_test}\" ${arguments})")
endfunction()

# Tells run-test of the properties that make a verdict differ from the exit status.
function(set_tests_properties)
  _structcov_forward(${ARGC})
  cmake_language(EVAL CODE "_set_tests_properties(${arguments})")
  list(FIND ARGV PROPERTIES test_count)
  list(SUBLIST ARGV 0 ${test_count} tests)
  math(EXPR first "${test_count} + 1")
  math(EXPR last "${ARGC} - 2")
  foreach(index RANGE ${first} ${last} 2)
    set(property "${ARGV${index}}")
    math(EXPR index "${index} + 1")
    if(property MATCHES "^(WILL_FAIL|SKIP_RETURN_CODE|(PASS|FAIL|SKIP)_REGULAR_EXPRESSION)$")
      string(HEX "${ARGV${index}}" value)
      _set_tests_properties(${tests} PROPERTIES ENVIRONMENT "STRUCTCOV_CTEST_${property}=${value}")
    endif()
  endforeach()
endfunction()
