#!/bin/bash -e
# Guessed, remembered and cached checks get the same answers, while files and the environment change between them.
. "$(dirname "$0")/common.bash"

write source/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(p C)
foreach(module CCompilerFlag FunctionExists IncludeFile SymbolExists)
  include(Check${module})
endforeach()
macro(note name)
  file(APPEND ${CMAKE_BINARY_DIR}/answers.txt "${name}=${HAVE_${name}} ")
endmacro()

foreach(name fork made_up pipe dup)
  check_function_exists(${name} HAVE_${name})
  note(${name})
endforeach()
foreach(name stdio absent1 stdlib absent2 absent3 string late)
  check_include_file(${name}.h HAVE_${name})
  note(${name})
endforeach()
file(WRITE ${CMAKE_BINARY_DIR}/include/late.h "#define ONE\n#define TWO\n#define THREE\n")
set(ENV{CPATH} ${CMAKE_BINARY_DIR}/include)
foreach(name ONE TWO NONE THREE)
  check_symbol_exists(${name} late.h HAVE_${name})
  note(${name})
endforeach()
foreach(name shadow madeup vla undef)
  check_c_compiler_flag(-W${name} HAVE_${name})
  note(${name})
endforeach()
END

answers='fork=1 made_up= pipe=1 dup=1 stdio=1 absent1= stdlib=1 absent2= absent3= string=1 late= '
answers+='ONE=1 TWO=1 NONE= THREE=1 shadow=1 madeup= vla=1 undef=1 '
for step in '-O0 batched' '-O1 batched' '-O1 from_cache'; do
  rm -rf build
  CC=gcc CFLAGS=${step% *} exits 0 buildprobe cmake --json -j 4 -- -S source -B build -G Ninja
  holds ".answered == 19 and .${step#* } > 5"
  equals build/answers.txt "$answers"
done
