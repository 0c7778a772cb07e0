#!/bin/bash -e
# A bad toolchain file is refused with its line.
. "$(dirname "$0")/../prelude.bash"
quick

write t.cmake 'set(A 1)' 'message(FATAL_ERROR "set BOARD first")'
write m.ini '[binaries]' 'c = gcc'
refuses() {
  exits 2 buildprobe check header:stdio.h "$1" "$2"
  contains "$stderr" "$3"
}

refuses --toolchain t.cmake 't.cmake:2: CMake refuses it: set BOARD first'
refuses --toolchain m.ini m.ini:2:
refuses --toolchain absent.cmake absent.cmake
refuses --preset absent CMakePresets.json
