set(BUILDPROBE_TEST_FILES "*" CACHE STRING "Build only the test files whose names match one of these globs")

find_package(Catch2 REQUIRED)
find_package(rapidcheck REQUIRED)
list(APPEND CMAKE_MODULE_PATH "${Catch2_DIR}")
include(Catch)

# Optimising the tests' own code would take longer than running it.
add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC buildprobe_cli Catch2::Catch2 rapidcheck)
set_source_files_properties(
  support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
                               "BUILDPROBE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BUILDPROBE_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

if(TARGET Catch2::Catch2WithMain)
  add_library(test_main INTERFACE)
  target_link_libraries(test_main INTERFACE Catch2::Catch2WithMain)
else()
  file(CONFIGURE OUTPUT test_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(test_main STATIC "${CMAKE_CURRENT_BINARY_DIR}/test_main.cpp")
  target_link_libraries(test_main PUBLIC Catch2::Catch2)
endif()

# usage: buildprobe_add_script_tests(PROPERTY VALUE...)
function(buildprobe_add_script_tests)
  set(properties "${ARGN}")
  # A generator expression keeps the name of the configuration out of the path.
  set_target_properties(system_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}>")
  configure_file(support/script_tests.cmake.in script_tests.cmake @ONLY)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/script_tests.cmake")
endfunction()

# Each TEST_CASE and each script is a CTest entry. The label `quick` has the unit tests, and the system tests that say so.
function(buildprobe_add_suite suite)
  list(TRANSFORM BUILDPROBE_TEST_FILES PREPEND "${suite}/" OUTPUT_VARIABLE globs)
  file(GLOB sources CONFIGURE_DEPENDS ${globs})
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  if(NOT sources)
    return()
  endif()
  add_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE test_support test_main)
  set_target_properties(${suite}_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
  set(properties TIMEOUT 600 SKIP_REGULAR_EXPRESSION "test-skipped:")
  if(suite STREQUAL "unit")
    catch_discover_tests(unit_tests TEST_PREFIX unit. PROPERTIES ${properties} LABELS quick)
  else()
    add_dependencies(system_tests buildprobe)
    catch_discover_tests(system_tests TEST_PREFIX system. TEST_SPEC "[quick]~[script]" PROPERTIES ${properties} LABELS quick)
    catch_discover_tests(system_tests TEST_PREFIX system. TEST_SPEC "~[quick]~[script]~[.]" PROPERTIES ${properties})
    if("${CMAKE_CURRENT_SOURCE_DIR}/system/scripts_test.cpp" IN_LIST sources)
      buildprobe_add_script_tests(${properties})
    endif()
  endif()
endfunction()

buildprobe_add_suite(unit)
buildprobe_add_suite(system)

option(BUILDPROBE_FUZZERS "Build the libFuzzer targets; scripts/fuzz sets this" OFF)
if(BUILDPROBE_FUZZERS)
  add_executable(fuzz fuzz/targets.cpp)
  target_link_libraries(fuzz PRIVATE buildprobe_cli)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
