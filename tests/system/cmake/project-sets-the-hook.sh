#!/bin/bash -e
# However a project comes to set CMAKE_PROJECT_INCLUDE_BEFORE, its own hook runs once and the cache is that of CMake.
. "$(dirname "$0")/common.bash"

write hook.cmake 'string(APPEND HOOK ran)'

# usage: try_setup HOW_IT_IS_INCLUDED FILE LINE...
try_setup() {
  rm -rf source plain ours setup.txt
  write "${@:2}"
  write source/CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' "set(hook $PWD/hook.cmake)" "$1" \
    'project(p NONE)' 'file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "${HOOK}")'
  exits 0 "$cmake_program" -G Ninja -S source -B plain
  configure_into ours -S source
  holds '.plain_because | contains("CMAKE_PROJECT_INCLUDE_BEFORE")'
  equals ours/answers.txt ran
  diff <(sed -n /INCLUDE_BEFORE/p plain/CMakeCache.txt) <(sed -n /INCLUDE_BEFORE/p ours/CMakeCache.txt)
}

name=CMAKE_PROJECT_INCLUDE_BEFORE
cached="set($name \${hook} CACHE FILEPATH \"\")"
try_setup 'include(setup.cmake)' source/setup.cmake "$cached"
try_setup 'include(${CMAKE_CURRENT_LIST_DIR}/../setup.txt)' setup.txt "list(APPEND $name \${hook})"
try_setup $'set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/m)\ninclude(Setup)' source/m/Setup.cmake \
  "if(NOT DEFINED $name)" "set($name \${hook})" 'endif()'
# No reading of the files finds this one.
try_setup $'set(up ..)\ninclude(${up}/setup.txt)' setup.txt "$cached"
