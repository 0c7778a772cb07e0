#!/bin/bash -e
# Flags that select declarations do apply.
. "$(dirname "$0")/common.bash"
quick

CC=gcc answers symbol:memrchr@string.h no:missing-symbol
CC=gcc CPPFLAGS=-D_GNU_SOURCE answers symbol:memrchr@string.h yes
