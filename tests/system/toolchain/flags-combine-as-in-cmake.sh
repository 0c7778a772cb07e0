#!/bin/bash -e
# Flags from a CMake toolchain file or preset combine as in CMake.
. "$(dirname "$0")/common.bash"

write CMakeLists.txt 'cmake_minimum_required(VERSION 3.21)' 'project(p C)' 'add_library(p p.c)'
write p.c ''
write CMakePresets.json <<'EOF'
{"version": 3, "configurePresets": [
  {"name": "base", "hidden": true, "toolchainFile": "${sourceDir}/t.cmake", "environment": {"CFLAGS": "-DFROM_ENV"}},
  {"name": "mine", "inherits": "base", "binaryDir": "b", "cacheVariables": {"CMAKE_EXPORT_COMPILE_COMMANDS": true}}]}
EOF

agrees_on() {
  write t.cmake "$1"
  rm -rf b
  exits 0 cmake --preset mine
  same "$(macros_probed --preset mine)" "$(macros_built)"
  same "$(macros_probed --toolchain t.cmake --cflags -DFROM_ENV)" "$(macros_built)"
}
agrees_on 'set(CMAKE_C_FLAGS_INIT -DFROM_FILE)'
agrees_on 'set(CMAKE_C_FLAGS -DFROM_FILE CACHE STRING "")'
agrees_on 'add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-DFROM_OPTIONS> $<$<COMPILE_LANGUAGE:CXX>:-DFROM_FILE>)'
