#!/bin/bash -e
# A flag is judged alike when the user passes it too, or reshapes messages.
. "$(dirname "$0")/common.bash"
quick
needs clang-14

CC=gcc LDFLAGS=-Wl,-z,made-up answers ldflag:-Wl,-z,made-up no:ignored-flag ldflag:-Wl,-z,now yes
CC=clang-14 CFLAGS=-Wlogical-op answers flag:-Wlogical-op no:unknown-flag
CC=gcc CFLAGS='-v -fdiagnostics-format=json' answers flag:-Wno-made-up no:unknown-flag header:absent.h no:missing-header
