#!/bin/bash -e
# A mixed project is built from cache.cmake with the probed Fortran, and verify, explain and diff know of it.
. "$(dirname "$0")/common.bash"
needs gfortran

write_mixed_project
exits 0 buildprobe run --fflags '-fdefault-integer-8 -fno-underscoring' --baseline x86-64-v1
contains buildprobe-out/config.h '#define IS_GFORTRAN 1'
exits 0 cmake -G Ninja -C buildprobe-out/cache.cmake -S . -B build
exits 0 cmake --build build
exits 0 build/mixed
prints 8 8

exits '0|1' buildprobe verify --json build
holds 'all(.findings[]; .code == "never-read")'
write CMakeLists.txt "$(cat CMakeLists.txt)" 'set_source_files_properties(bytes.f90 PROPERTIES COMPILE_OPTIONS -mavx2)'
exits 0 cmake build
exits 1 buildprobe verify --json build
holds 'any(.findings[]; .code == "above-baseline" and (.message | contains("bytes.f90")))'

exits 0 buildprobe explain INTEGER_SIZE
contains "$stdout" fortran.integer_size -fdefault-integer-8
exits 0 buildprobe run -o plain --fc gfortran --baseline x86-64-v1
exits 1 buildprobe diff buildprobe-out plain
contains "$stdout" 'fortran compiler' INTEGER_SIZE ADD_UNDERSCORE

exits 2 buildprobe export -o checks.cmake
contains "$stderr" 'cannot be exported' 'only C and C++'
