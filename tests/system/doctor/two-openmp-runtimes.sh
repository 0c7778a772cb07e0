#!/bin/bash -e
# A library that brings a second OpenMP runtime is found by doctor and by run, also under --as-needed.
. "$(dirname "$0")/common.bash"
needs clang-14

write quill.c '#include <omp.h>' 'int quill_threads(void) { return omp_get_max_threads(); }'
gcc -shared -fPIC -fopenmp quill.c -o libquill.so
export CC=clang-14 LDFLAGS="-Wl,--as-needed -L$PWD -Wl,-rpath,$PWD" LIBS=-lquill

exits 1 doctor
found two-openmp-runtimes '.culprits == ["-lquill"] and (.fix | contains("Rebuild"))' 'More than one OpenMP runtime'
run_agrees
