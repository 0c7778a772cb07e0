#!/bin/bash -e
# In a batch no check answers another.
. "$(dirname "$0")/common.bash"
needs clang-14

found='C_AFTER_NONSENSE C_DEFINES_TYPE C_FALLS_OFF F_ABORT F_MALLOC H_STDDEF H_STDIO L_closes L_ctype L_errno L_limits'
found+=' L_stdio O_SHADOW O_UNDEF O_VLA S_MACRO S_PUTS W_SECOND W_THIRD 1,,2,8'

CC=gcc exits 0 buildprobe cmake --json --verify --save-questions list -- -G Ninja -S "$projects/traps" -B gcc
holds '.differences == [] and .batched >= 10'
equals gcc/answers.txt "$found"

CC=clang-14 CFLAGS='-O2 -ffunction-sections' LDFLAGS=-Wl,--gc-sections \
  exits 0 buildprobe cmake --json --no-cache --questions list -- -G Ninja -S "$projects/traps" -B clang
holds '.batched >= 18 and .from_cache == 0'
equals clang/answers.txt "$found"
