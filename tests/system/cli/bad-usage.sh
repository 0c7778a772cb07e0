#!/bin/bash -e
# Bad usage is named, with a suggestion.
. "$(dirname "$0")/../prelude.bash"
quick

# usage: says TEXT ARGUMENT...
says() {
  exits 2 buildprobe "${@:2}"
  contains "$stderr" "$1"
}

says "did you mean 'check'" chek
says x86.avx512f check x86.avx521f
says "'header'" check heder:x.h
says --cflags check --cflag=-O2 openmp
says -j check -j 0 openmp
says --timeout check --timeout soon openmp
says function:accept4 check 'function:a b'
says 'needs a question' check
says "'x86.avx2'" check avx2
says library:m@cos check library:-lm
says 'after `--`' cmake -S .
says NAME=on run --set USE_OPENMP=maybe
says "'probes'" list probs
