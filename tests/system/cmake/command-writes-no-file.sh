#!/bin/bash -e
# A link that succeeds without writing its file gets the answer of CMake, also with a warm cache.
. "$(dirname "$0")/common.bash"

write_project 3.25 C <<'END'
include(CheckLinkerFlag)
check_linker_flag(C -Wl,--version VERSION)
check_linker_flag(C -dumpmachine MACHINE)
note(VERSION MACHINE)
END

for folder in cold warm; do
  configure_into $folder
  equals $folder/answers.txt 'VERSION=[1] MACHINE=[1] '
done
