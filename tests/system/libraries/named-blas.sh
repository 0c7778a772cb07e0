#!/bin/bash -e
# The BLAS that the user names is the one answered for, though the system has OpenBLAS, which would be found first.
. "$(dirname "$0")/common.bash"
needs "$SYSTEM/libopenblas.so" "$SYSTEM/blas/libblas.a" "$SYSTEM/lapack/liblapack.a" "$SYSTEM/blas64/libblas64.so"

exits 0 buildprobe check --json blas blas.vendor blas.threading
holds '[.probes[].value] == ["lp64", "pthreads", "openblas"] and .findings == []'

# The loader would take the system's libblas.so.3, which is OpenBLAS.
LDFLAGS=-L$SYSTEM/blas exits 0 buildprobe check --json blas.vendor blas.threading
holds '[.probes[].value] == ["serial", "generic"]'
holds '[.findings[] | [.code, .fix_tested]] == [["library-not-loaded", true]]'

BLAS_LIBS=$SYSTEM/blas/libblas.a LAPACK_LIBS="-L$SYSTEM/lapack -l:liblapack.a" exits 0 buildprobe check --json blas.vendor lapack
holds '.probes["blas.vendor"].value == "generic" and (.probes.lapack | .runs == "yes" and any(.libraries[]; . == "gfortran"))'

LIBS=-llapack exits 0 buildprobe check --json lapack
holds '.probes.lapack.libraries == ["lapack", "openblas"]'

BLAS_LIBS=blas64 LAPACK_LIBS=$SYSTEM/lapack/liblapack.so exits 1 buildprobe check --json blas lapack
holds '.probes.blas.value == "ilp64" and any(.findings[]; .code == "integer-size-mismatch")'

small_blas libquill.so long _64_
LDFLAGS="-L. -Wl,-rpath,$PWD" LIBS=-lquill exits 0 buildprobe check --json blas blas.mangling blas.symbol_suffix
holds '[.probes[].value] == ["ilp64", "name_64_", "64_"] and [.findings[].code] == ["library-symbols-differ"]'

LIBS="$SYSTEM/blas/libblas.a $SYSTEM/lapack/liblapack.a -lgfortran -lm" exits 0 buildprobe check --json lapack
holds '[.findings[] | select(.code == "library-needs-more").fix | contains("twice")] == [true]'
exits 0 sh -c "$(jq -r '.findings[] | select(.code == "library-needs-more").reproduce' "$stdout") --json"
holds 'any(.findings[]; .code == "library-needs-more") and all(.findings[]; .code != "library-in-ldflags")'
