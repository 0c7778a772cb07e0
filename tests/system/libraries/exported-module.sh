#!/bin/bash -e
# An exported module also takes the BLAS that the user names, and no other, and gives a static library its -lm.
. "$(dirname "$0")/../export/common.bash"
needs "/usr/lib/$(gcc -print-multiarch)/blas64/libblas64.so"

write root.c '#include <math.h>' 'double root(double x) { return cbrt(x); }'
gcc -c root.c
ar rc libroot.a root.o
write buildprobe.toml 'format = 1' 'backend.ROOT.needs = ["library:root@root"]' 'option.USE_BLAS.when = "blas"' \
  'variable.INTEGERS.value_of = "blas"'
export_project C
export CC=gcc LDFLAGS=-L$PWD
BLAS_LIBS=-lblas64 agrees_with_run
sets INTEGERS=ilp64 ROOT=ON
BLA_VENDOR=FlexiBLAS agrees_with_run
sets USE_BLAS=OFF
