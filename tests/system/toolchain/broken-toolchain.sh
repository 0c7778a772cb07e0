#!/bin/bash -e
# A broken toolchain names its flags and writes no build inputs.
. "$(dirname "$0")/../prelude.bash"
quick

write buildprobe.toml 'format = 1' '[option.USE_IO]' 'when = "header:stdio.h"'
CC=gcc CFLAGS='-O2 -fmade-up -g -fother' exits 3 buildprobe run --json
holds '[.findings[].culprits[]] | sort == ["-fmade-up", "-fother"]'
contains "$stderr" -fmade-up
absent buildprobe-out/cache.cmake

CC=gcc LDFLAGS=-lmade-up exits 3 buildprobe check --json header:stdio.h
holds '.probes[].builds == "error"'
