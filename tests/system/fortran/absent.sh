#!/bin/bash -e
# Without a Fortran compiler its questions are an explained no, and a profile that needs none neither seeks nor needs it.
. "$(dirname "$0")/../prelude.bash"
needs gfortran aarch64-linux-gnu-gcc

write needs.toml 'format = 1' '[option.USE_FORTRAN]' 'when = "fortran and fflag:-O2"'
write plain.toml 'format = 1' '[option.HAVE_STDIO]' 'when = "header:stdio.h"'

mkdir bin
ln -s "$(command -v gcc)" "$(command -v as)" "$(command -v ld)" "$BUILDPROBE" bin/
PATH=$PWD/bin CC=gcc exits 0 buildprobe run --json --profile needs.toml
holds '.options.USE_FORTRAN.value == false'
holds 'all(.probes[]; .cause == "missing-tool" and (.reason | contains("Fortran compiler") and contains("FC")))'

# The one on PATH is for another target.
ln -s "$(command -v gfortran)" "$(command -v aarch64-linux-gnu-gcc)" bin/
PATH=$PWD/bin CC=aarch64-linux-gnu-gcc exits 1 buildprobe check --json fortran.mangling
holds '.probes[] | .cause == "missing-tool" and (.reason | contains("aarch64"))'
CC=aarch64-linux-gnu-gcc FC=gfortran exits 1 buildprobe check --json fortran.runtime
holds '.probes[].cause == "other-architecture"'

# One that is named must be there, if it is needed.
FC=/nonexistent exits 3 buildprobe run --profile needs.toml
contains "$stderr" "cannot find '/nonexistent'"
for broken in /nonexistent false 'gfortran -fmade-up'; do
  FC=$broken exits 0 buildprobe run --json --profile plain.toml
  holds '.compilers.fortran == null and (.findings[0] | .severity == "warning" and (.message | contains("Fortran")))'
done

exits 0 buildprobe run --profile plain.toml
lacks buildprobe-out/probes.log gfortran
lacks buildprobe-out/cache.cmake gfortran
