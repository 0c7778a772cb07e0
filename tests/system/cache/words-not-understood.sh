#!/bin/bash -e
# A command is not stored if a word of it names something in a way that is not followed.
. "$(dirname "$0")/common.bash"

export CFLAGS=-fprofile-use=$PWD/profile
expect yes header:stdio.h
mkdir profile
expect_uncached yes "does with $PWD/profile is not followed" header:stdio.h

write extra.s ''
CFLAGS=-Wa,$PWD/extra.s expect_uncached yes "$PWD/extra.s is not followed" function:puts

write p.toml 'format = 1' '[probe.p]' "code = '__asm__(\".INCLUDE\\t\\\"part.s\\\"\"); int f(void); int main(void) { return f(); }'"
export CFLAGS="-flto -Wa,-I$PWD/asm"
write asm/part.s '.globl f' 'f: ret'
expect_uncached yes 'names a file in a way' --probes p.toml p
write asm/part.s ''
expect_uncached no 'the link may assemble' --probes p.toml p
