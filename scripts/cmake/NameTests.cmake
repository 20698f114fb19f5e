# Read by ctest before the project's tests, to send each through run-test. By then CMake has
# resolved target names, generator expressions and emulators, so the project changes no add_test.
if(COMMAND _structcov_forward)
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

# Sets `arguments` to code that passes on a function's first arguments, keeping empty ones and
# semicolons, which a list would not.
function(_structcov_forward count)
  set(code "")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(APPEND code " \"\${ARGV${index}}\"")
  endforeach()
  set(arguments "${code}" PARENT_SCOPE)
endfunction()

function(add_test name)
  set(run_test "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/run-test")
  _structcov_forward(${ARGC})
  cmake_language(EVAL CODE "_add_test(\"\${name}\" \"\${run_test}\" ${arguments})")
endfunction()

# Tells run-test of the properties that make a verdict differ from the exit status.
function(set_tests_properties)
  _structcov_forward(${ARGC})
  cmake_language(EVAL CODE "_set_tests_properties(${arguments})")
  set(property "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last})
    if(property STREQUAL "PROPERTIES")
      _structcov_forward(${index})
    elseif(property MATCHES "^(WILL_FAIL|SKIP_RETURN_CODE|(PASS|FAIL|SKIP)_REGULAR_EXPRESSION)$")
      string(HEX "${ARGV${index}}" value)
      cmake_language(EVAL CODE
        "_set_tests_properties(${arguments} ENVIRONMENT STRUCTCOV_CTEST_${property}=${value})")
    endif()
    set(property "${ARGV${index}}")
  endforeach()
endfunction()

cmake_policy(POP)
