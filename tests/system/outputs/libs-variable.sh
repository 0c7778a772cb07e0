#!/bin/bash -e
# LIBS ends every link of ours, and reaches the checks and the links of CMake and Autoconf.
. "$(dirname "$0")/../prelude.bash"

write ink.c 'int ink(void) { return 0; }'
write quill.c 'int ink(void);' 'int quill(void) { return ink(); }'
gcc -c ink.c quill.c
ar rc libink.a ink.o
ar rc libquill.a quill.o
export CC=gcc LDFLAGS=-L.

exits 1 buildprobe check function:ink
LIBS=-link exits 0 buildprobe check --json function:ink library:quill@quill
holds '.compilers.c | .link_flags == ["-L.", "-link"] and .libs == ["-link"]'
LIBS='-lm -labsent' exits 3 buildprobe check --json function:ink
holds '.findings[0].culprits == ["-labsent"]'

write p.toml 'format = 1' '[option.INK]' 'when = "function:ink"'
LIBS=libink.a exits 0 buildprobe run --profile p.toml --emit autoconf,meson -o out
unset CC LDFLAGS
contains out/config.site "LIBS=$PWD/libink.a"
contains out/*.ini "'$PWD/libink.a'"
(
  load out/env.sh
  same "$LIBS" "$PWD/libink.a"
  [[ $LDFLAGS != *libink* ]]
)

write project/main.c 'int ink(void);' 'int main(void) { return ink(); }'
write project/CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(p C)' 'include(CheckFunctionExists)' \
  'check_function_exists(ink HAVE_INK)' 'add_executable(main main.c)'
exits 0 cmake -C out/cache.cmake -G Ninja -S project -B build
contains "$stdout" 'Looking for ink - found'
exits 0 cmake --build build
build/main
