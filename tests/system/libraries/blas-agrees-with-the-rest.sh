#!/bin/bash -e
# The BLAS is held against the Fortran flags and the compiler's OpenMP runtime.
. "$(dirname "$0")/common.bash"
needs gfortran clang-14 "$SYSTEM/libopenblas.so" "$SYSTEM/blas64/libblas64.so"
export FC=gfortran

FFLAGS=-fdefault-integer-8 exits 0 buildprobe check --json blas fortran.integer_size
holds '[.findings[] | [.code, .culprits]] == [["integer-size-mismatch", ["-fdefault-integer-8"]]]'
BLAS_LIBS=-lblas64 exits 0 buildprobe check --json blas fortran.integer_size
holds '[.findings[].code] == ["integer-size-mismatch"] and (.findings[0].fix | contains("Add -fdefault-integer-8"))'
BLAS_LIBS=-lblas64 FFLAGS=-fdefault-integer-8 exits 0 buildprobe check --json blas fortran.integer_size
holds '.findings == []'
FFLAGS=-fdefault-real-8 exits 0 buildprobe check --json blas fortran.integer_size
holds '[.findings[] | [.code, .culprits]] == [["blas-convention-mismatch", ["-fdefault-real-8"]]]'
FFLAGS='-fdefault-real-8 -fdefault-double-8' exits 0 buildprobe check --json blas fortran.integer_size
holds '.findings == []'
FFLAGS=-fno-underscoring exits 0 buildprobe check --json blas fortran.integer_size
holds '[.findings[] | [.code, .culprits]] == [["blas-mangling-mismatch", ["-fno-underscoring"]]]'

small_blas libquill.so int _ -fopenmp
export BLAS_LIBS=-lquill LDFLAGS="-L. -Wl,-rpath,$PWD"
exits 0 buildprobe check --json blas.threading openmp
holds '.probes["blas.threading"].value == "openmp" and .findings == []'
CC=clang-14 exits 0 buildprobe check --json blas openmp
holds '[.findings[] | [.code, .culprits]] == [["two-openmp-runtimes", []]]'
