#!/bin/bash -e
# A check leaves the files that it leaves under CMake, and none in the temporary folder.
. "$(dirname "$0")/common.bash"

write_project 3.25 C <<'END'
set(source "int main(void) { return 0; }")
try_run(COVERED BUILT SOURCE_FROM_VAR a.c source COMPILE_DEFINITIONS --coverage LINK_OPTIONS --coverage)
try_run(DEBUGGED BUILT SOURCE_FROM_VAR a.c source COMPILE_DEFINITIONS -g -ffile-prefix-map=/from=/to)
try_compile(MAPPED SOURCE_FROM_VAR a.c source LINK_OPTIONS -Wl,-Map=${CMAKE_SOURCE_DIR}/map)
note(COVERED DEBUGGED MAPPED)
END

for folder in cold warm; do
  CC=gcc configure_into $folder
  holds '.answered == 1'
  equals $folder/answers.txt 'COVERED=[0] DEBUGGED=[0] MAPPED=[TRUE] '
  rm map
  same "$(ls -A "$TMPDIR")" ''
done
