#!/bin/bash -e
# `first` needs `second`, whose archive comes too early. That links only where `second` is wanted too, so the two must
# not share a link, by whatever way the archives get there.
. "$(dirname "$0")/../prelude.bash"
needs musl-gcc clang-14

write first.c 'int second(void);' 'int first(void) { return second(); }'
write second.c 'int second(void) { return 1; }'
for name in first second; do
  write "inc/$name.h" "int $name(void);"
  gcc -c $name.c
  ar rc "lib$name.a" $name.o
done
libraries="-L$PWD -lsecond -lfirst"
write linker.rsp "$libraries"
write script.ld "INPUT($PWD/libsecond.a $PWD/libfirst.a)"
write shadow/libc.so "$(<"$(gcc -print-file-name=libc.so)")" "$(<script.ld)"
write more.specs '%rename lib usual_lib' '*lib:' "$libraries %(usual_lib)"
write wrapper '#!/bin/sh' "exec gcc \"\$@\" $libraries"
write tools/ld '#!/bin/sh' "exec /usr/bin/ld \"\$@\" $libraries"

export CC=gcc CFLAGS=-Iinc
stay_apart() {
  exits 1 buildprobe check --json "$@" function:{first,second} symbol:first@first.h symbol:second@second.h
  holds '[.probes[].builds] == ["no", "yes", "no", "yes"]'
}
stay_apart --ldflags='-L. -Wl,--library=second,--library=first'
for flags in -Wl,@linker.rsp script.ld -specs=more.specs -Btools -Lshadow '-wrapper /usr/bin/env -Wl,@linker.rsp'; do
  stay_apart --ldflags="$flags"
done
stay_apart --cc ./wrapper
COMPILER_PATH=$PWD/tools stay_apart
CCC_OVERRIDE_OPTIONS="# +-L$PWD +-lsecond +-lfirst" stay_apart --cc clang-14

# The same for CMake's own checks.
write project/CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(p C)' 'include(CheckFunctionExists)' \
  'check_function_exists('{first\ HAVE_FIRST,second\ HAVE_SECOND,puts\ HAVE_PUTS}')'
for round in guessed remembered; do
  CC=$PWD/wrapper CFLAGS=-D$round exits 0 buildprobe cmake -- -S project -B $round
  contains $round/CMakeCache.txt $'HAVE_FIRST:INTERNAL=\n' HAVE_SECOND:INTERNAL=1
done

# Wrappers, specs and flags that bring no library cost no links.
write plain-wrapper '#!/bin/bash' 'exec gcc "$@"'
for way in --cc={./plain-wrapper,musl-gcc} '--ldflags=-static -pthread -L. -Wl,-z,now'; do
  exits 0 buildprobe check --no-cache --explain-misses "$way" function:{fork,pipe,dup,open,close,read,write}
  (($(grep -c -e '-fno-builtin.*probe.o -o probe' "$stderr") <= 2))
done
