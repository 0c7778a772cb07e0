#!/bin/bash -e
# A check that names a variable which every function has, or a match, reads that of the project.
. "$(dirname "$0")/common.bash"

write_project 3.25 C <<'END'
string(REGEX MATCH "<(.*)>" whole "<int main(void) { return 0; }>")
try_compile(ANSWERED SOURCE_FROM_VAR a.c CMAKE_MATCH_1 LINK_LIBRARIES m)
try_compile(PASSED_ON SOURCE_FROM_VAR a.c CMAKE_MATCH_1 SOURCE_FROM_CONTENT b.c "int b;")
note(ANSWERED PASSED_ON)
include(${MORE} OPTIONAL)
END
configure_into out -DMORE=none.txt
holds '.answered == 1'
equals out/answers.txt 'ANSWERED=[TRUE] PASSED_ON=[TRUE] '

# The second file is not one that buildprobe reads beforehand, so there it has to start CMake again.
for file in more.cmake more.txt; do
  write $file 'function(compiles result)' 'try_compile(${result} SOURCE_FROM_VAR a.c ARGV1)' 'endfunction()' \
    'compiles(ARGUMENT "${CMAKE_MATCH_1}")' 'note(ARGUMENT)'
  configure_into out -DMORE=$file
  holds '.plain_because | contains("a variable of the function")'
  lacks "$stderr" Error
  equals out/answers.txt 'ANSWERED=[TRUE] PASSED_ON=[TRUE] ARGUMENT=[TRUE] '
  rm $file
done
