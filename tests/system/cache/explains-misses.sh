#!/bin/bash -e
# The cache says why it missed, and is shared between folders.
. "$(dirname "$0")/../prelude.bash"
quick

mkdir inc other
export CFLAGS=-I$PWD/inc
ask() { buildprobe check --cc gcc --explain-misses header:t.h; }

exits 1 ask
touch inc/t.h
exits 0 ask
contains "$stderr" 'inc/t.h appeared'

cd other
exits 0 ask
equals "$stderr" ''
