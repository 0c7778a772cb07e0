#!/bin/bash -e
# A stray flag under -Werror stops a run, but not a question.
. "$(dirname "$0")/../prelude.bash"
quick
needs clang-14

write buildprobe.toml 'format = 1' '[option.USE_IO]' 'when = "header:stdio.h"'
export CC=clang-14 CFLAGS='-Werror -O2 -Wmade-up'

exits 0 buildprobe check --json header:stdio.h
holds '.findings[0].culprits == ["-Werror", "-Wmade-up"]'
exits 3 buildprobe run
