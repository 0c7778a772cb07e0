#!/bin/bash -e
# Under -Werror, a check that uses a header's static function does not make the others of its batch pass.
. "$(dirname "$0")/common.bash"

write source/include/v.h '#define V_A 1' '#define V_B 2' '#define V_C 3' 'static int v_helper(void) { return 1; }'
write source/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(p C)
include(CheckSymbolExists)
set(CMAKE_REQUIRED_INCLUDES ${CMAKE_SOURCE_DIR}/include)
set(CMAKE_REQUIRED_FLAGS "-Wall -Werror")
foreach(name v_helper V_A V_B V_C)
  check_symbol_exists(${name} v.h HAVE_${name})
  file(APPEND ${CMAKE_BINARY_DIR}/answers.txt "[${HAVE_${name}}]")
endforeach()
END

exits 0 buildprobe cmake --verify -- -S source -B build -G Ninja
equals build/answers.txt '[1][][][]'
