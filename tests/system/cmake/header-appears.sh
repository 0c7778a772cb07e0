#!/bin/bash -e
# A header that appears changes the answer, and the build folder works without buildprobe.
. "$(dirname "$0")/common.bash"
quick

write_small_project 'the source'
mkdir inc
export CFLAGS=-I$PWD/inc

exits 0 buildprobe cmake -- -S 'the source' -B b1 -G Ninja
exits 0 buildprobe cmake -- -S 'the source' -B b2 -G Ninja
contains "$stdout" 'buildprobe: 1 check answered (1 from the cache), 1 passed on to CMake, '
equals b2/answers.txt '[]'

touch inc/extra.h
exits 0 buildprobe cmake -- -S 'the source' -B 'b 3' -G Ninja
equals 'b 3/answers.txt' '[1]'

rm -r "$BUILDPROBE_CACHE_DIR"
exits 1 grep -i -e buildprobe/ -e INCLUDE_BEFORE 'b 3/CMakeCache.txt'
exits 0 cmake --build 'b 3'
lacks "$stdout" Re-running
exits 0 cmake 'b 3' -UHAVE_EXTRA_H
exits 0 buildprobe cmake --verify -- 'b 3' -UHAVE_EXTRA_H
equals 'b 3/answers.txt' '[1]'
