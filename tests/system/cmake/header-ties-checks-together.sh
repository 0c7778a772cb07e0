#!/bin/bash -e
# No pragma, macro or function in a project's header lets one check of a batch decide another.
. "$(dirname "$0")/common.bash"

write inc/counter.h '#define NEXT __COUNTER__'
write inc/weak.h 'int lost(void);' '#define WEAKEN _Pragma("weak lost")'
write inc/strict.h '#pragma GCC diagnostic error "-Wunused-variable"' 'static int spare;'
write inc/line.h '#define HERE __LINE__'
write inc/opens.h 'extern "C" {'
write inc/closes.h '}'
write_project 3.20 'C CXX' <<'END'
include(CheckCSourceCompiles)
include(CheckIncludeFiles)
set(CMAKE_REQUIRED_INCLUDES ${CMAKE_SOURCE_DIR}/inc)
function(each header)
  foreach(body IN LISTS ARGN)
    check_c_source_compiles("#include <${header}.h>\nint main(void) { ${body}; }" has_${header}_${count})
    string(APPEND ${header} "<${has_${header}_${count}}>")
    string(APPEND count i)
  endforeach()
  note(${header})
endfunction()
each(counter "return NEXT" "return sizeof(char[NEXT - 1])" "return 0")
each(weak "WEAKEN return 0" "return lost()" "return 0")
each(strict "return spare" "return 1" "return 0")
each(line "return sizeof(char[HERE == 2 ? -1 : 1])" "return 1" "return 0")
set(headers stddef.h)
foreach(name limits float stdarg opens closes)
  list(APPEND headers ${name}.h)
  check_include_files("${headers}" ${name} LANGUAGE CXX)
endforeach()
note(opens closes)
END

# The second configure knows the checks, and so batches them all.
for flags in -O0 -O1; do
  CC=gcc CXX=g++ CFLAGS=$flags CXXFLAGS=$flags configure_into out
  equals out/answers.txt 'counter=[<1><><1>] weak=[<1><><1>] strict=[<1><><>] line=[<><1><1>] opens=[] closes=[1] '
done
