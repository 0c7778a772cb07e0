#!/bin/bash -e
# A project that redefines try_compile is configured plainly.
. "$(dirname "$0")/common.bash"

# The second file is not one that buildprobe reads beforehand.
for file in own.cmake own.txt; do
  write $file 'macro(try_compile)' '_try_compile(${ARGV})' 'set(MARKS own)' 'endmacro()'
  write_small_project . "include($file)"
  exits 0 buildprobe cmake -- -B out
  contains "$stderr" 'redefines try_compile'
  equals out/answers.txt '[]own'
  rm -r $file out
  empty_the_cache
done
