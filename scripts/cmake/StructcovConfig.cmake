# find_package(Structcov) finds the command, and the plugin for the project's C compiler.
#
#   structcov_enable([TARGETS target...] [CRITERIA name...] [INCLUDE glob...] [EXCLUDE glob...])
#
# measures the targets, or else every target in the current folder and below it, and makes CTest
# run each test through `structcov run` under its name.

set(Structcov_FOUND FALSE)
if(CMAKE_VERSION VERSION_LESS 4.4 OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(Structcov_NOT_FOUND_MESSAGE "structcov needs CMake 4.4, and GCC as the C compiler")
  return()
endif()

get_filename_component(_structcov_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine
  OUTPUT_VARIABLE _structcov_machine OUTPUT_STRIP_TRAILING_WHITESPACE)
set(Structcov_EXECUTABLE "${_structcov_prefix}/bin/structcov")
set(Structcov_INCLUDE_DIR "${_structcov_prefix}/include")
set(Structcov_PLUGIN
  "${_structcov_prefix}/lib/structcov/${_structcov_machine}-${CMAKE_C_COMPILER_VERSION}/structcov.so")
if(NOT EXISTS "${Structcov_PLUGIN}")
  set(Structcov_NOT_FOUND_MESSAGE "${Structcov_PLUGIN} is missing; install it with \
'make install-plugin TARGET_CC=${CMAKE_C_COMPILER} PREFIX=${_structcov_prefix}'")
  return()
endif()
set(Structcov_FOUND TRUE)

# The functions may be called where the variables above are out of scope.
set_property(GLOBAL PROPERTY STRUCTCOV_PLUGIN "${Structcov_PLUGIN}")

# The prefix's own include folder could give a cross compiler the host's headers.
file(GLOB _structcov_headers "${Structcov_INCLUDE_DIR}/structcov*.h")
file(COPY ${_structcov_headers} DESTINATION "${CMAKE_BINARY_DIR}/CMakeFiles/structcov")

function(_structcov_folders_under folder result)
  set(folders "${folder}")
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _structcov_folders_under("${child}" below)
    list(APPEND folders ${below})
  endforeach()
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

function(_structcov_measure target flags)
  set_property(TARGET ${target} PROPERTY STRUCTCOV_ENABLED TRUE)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  target_include_directories(${target} SYSTEM PRIVATE "${CMAKE_BINARY_DIR}/CMakeFiles/structcov")
endfunction()

# A target that was enabled by name, or by a folder further down, keeps those settings.
function(_structcov_measure_folder)
  get_property(flags DIRECTORY PROPERTY STRUCTCOV_FLAGS)
  _structcov_folders_under("${CMAKE_CURRENT_SOURCE_DIR}" folders)
  foreach(folder IN LISTS folders)
    get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
      get_target_property(type ${target} TYPE)
      get_target_property(is_enabled ${target} STRUCTCOV_ENABLED)
      if(NOT is_enabled AND NOT type MATCHES "UTILITY|INTERFACE")
        _structcov_measure(${target} "${flags}")
      endif()
    endforeach()
  endforeach()
endfunction()

# In every folder, because ctest may start in any; and first, to come before discovered tests.
function(_structcov_name_tests)
  _structcov_folders_under("${CMAKE_SOURCE_DIR}" folders)
  foreach(folder IN LISTS folders)
    get_property(files DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES)
    list(PREPEND files "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/NameTests.cmake")
    list(REMOVE_DUPLICATES files)
    set_property(DIRECTORY "${folder}" PROPERTY TEST_INCLUDE_FILES "${files}")
  endforeach()
endfunction()

function(structcov_enable)
  cmake_parse_arguments(PARSE_ARGV 0 given "" "" "TARGETS;CRITERIA;INCLUDE;EXCLUDE")
  if(DEFINED given_UNPARSED_ARGUMENTS OR DEFINED given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "structcov_enable takes TARGETS, CRITERIA, INCLUDE and EXCLUDE, "
      "each with values, not: ${given_UNPARSED_ARGUMENTS}${given_KEYWORDS_MISSING_VALUES}")
  endif()
  get_property(plugin GLOBAL PROPERTY STRUCTCOV_PLUGIN)
  set(flags "-fplugin=${plugin}")
  foreach(keyword CRITERIA INCLUDE EXCLUDE)
    string(TOLOWER ${keyword} argument)
    list(TRANSFORM given_${keyword} PREPEND "-fplugin-arg-structcov-${argument}=")
    list(APPEND flags ${given_${keyword}})
  endforeach()

  foreach(target IN LISTS given_TARGETS)
    _structcov_measure(${target} "${flags}")
  endforeach()
  if(NOT DEFINED given_TARGETS)
    set_property(DIRECTORY PROPERTY STRUCTCOV_FLAGS "${flags}")
    cmake_language(DEFER CALL _structcov_measure_folder)
  endif()
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _structcov_name_tests)
endfunction()
