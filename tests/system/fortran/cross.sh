#!/bin/bash -e
# A cross build finds Fortran's values without a run, runs its probes under QEMU or from a bundle, and builds with them.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-gfortran qemu-aarch64
qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)

# Either compiler leads to the other.
exits 0 buildprobe check --json --cc aarch64-linux-gnu-gcc fortran.mangling fortran.integer_size
holds '[.probes[].value] | sort == [4, "name_"]'
holds '.compilers.fortran.triple == "aarch64-linux-gnu"'
exits 0 buildprobe check --json --fc aarch64-linux-gnu-gfortran fortran.runtime
holds '.target.arch == "aarch64" and (.probes[] | .runs == "unknown" and .value == "-lgfortran -lm")'

write arm.cmake 'set(CMAKE_SYSTEM_NAME Linux)' 'set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)' \
  'set(CMAKE_Fortran_COMPILER aarch64-linux-gnu-gfortran)' 'set(CMAKE_Fortran_FLAGS_INIT -fdefault-integer-8)'
exits 0 buildprobe bundle -o bundle --no-cache --toolchain arm.cmake fortran.iso_c_binding
sh bundle/run.sh "${qemu[@]}" >results.txt
exits 0 buildprobe check --json --toolchain arm.cmake --results results.txt fortran.iso_c_binding
holds '.probes[].runs == "yes"'

write_mixed_project
exits 0 buildprobe run --json --toolchain arm.cmake --runner "${qemu[*]}"
holds '.probes["fortran.runtime"].runs == "yes"'
exits 0 cmake -G Ninja -C buildprobe-out/cache.cmake -S . -B build
exits 0 cmake --build build
exits 0 "${qemu[@]}" build/mixed
prints 8 8
