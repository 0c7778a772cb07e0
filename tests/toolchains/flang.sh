#!/bin/bash -e
# Flang is asked, cached and joined with C as gfortran is, and shares an OpenMP runtime with Clang but not with GCC.
. "$(dirname "$0")/../system/fortran/common.bash"
needs flang-22 clang-14
export FC=flang-22
# Debian's libomp for this Flang would displace that of Clang 14, which serves as well.
mkdir lib
ln -s "$(dirname "$(readlink -f "$(command -v clang-14)")")/../lib/libomp.so" lib/
export LDFLAGS=-L$PWD/lib

exits 1 buildprobe check --json fflag:-fdefault-integer-8 fflag:-fmade-up fflag:-Wmade-up fflag:-Wall
holds '.compilers.fortran.id == "flang" and .target.libc == "glibc"'
holds '[.probes["fflag:-fdefault-integer-8", "fflag:-fmade-up", "fflag:-Wmade-up", "fflag:-Wall"].cause] ==
       [null, "unknown-flag", "unknown-flag", "ignored-flag"]'

exits 0 buildprobe check --json --cc clang-14 'fortran*'
holds '[.probes["fortran.mangling", "fortran.integer_size"].value] == ["name_", 4] and .findings == []'
exits 1 buildprobe check --json --cc gcc fortran.openmp.shared
holds '[.findings[].code] == ["two-openmp-runtimes"]'

exits 0 buildprobe check --json --compile-only --fflags --target=arm64-apple-macos13 fortran.mangling
holds '.target.os == "macos" and .probes[].value == "name_"'

write p.toml 'format = 1' '[probe.uses]' 'stage = "run"' 'forbid_warnings = true' 'sources = ["main.f90", "own.f90"]'
write main.f90 'use own' 'use outer' "include 'sum.inc'" 'end'
write own.f90 'module own' 'integer, parameter :: a = 1' 'end'
mkdir modules
for n in 1 2; do
  for operator in + '*'; do
    write outer.f90 'module outer' "integer, parameter :: b = $n" 'end'
    flang-22 -fsyntax-only -J modules outer.f90
    write modules/sum.inc "print '(i0)', a $operator b"
    for _ in 1 2; do
      exits 0 buildprobe check --json --explain-misses --fflags -Imodules --probes p.toml uses
      holds ".probes.uses.value == (1 $operator $n | tostring)"
    done
    lacks "$stderr" 'cache miss'
  done
done

write_mixed_project
exits 0 buildprobe run --cc clang-14 --fflags '-fdefault-integer-8 -fno-underscoring'
exits 0 cmake -G Ninja -C buildprobe-out/cache.cmake -S . -B build
exits 0 cmake --build build
exits 0 build/mixed
prints 8 8
exits '0|1' buildprobe verify --json build
holds '[.findings[] | select(.code != "never-read") | .code] == ["not-examined"]'
