#!/bin/bash -e
# Meson, Autoconf and a shell get the probed Fortran compiler and flags, and a machine file gives them back.
. "$(dirname "$0")/common.bash"
needs gfortran meson autoconf

write_mixed_project
exits 0 buildprobe run --fc 'gfortran -fno-underscoring' --fflags -fdefault-integer-8 --emit meson --emit autoconf

write meson.build "project('mixed', 'c', 'fortran')" "executable('mixed', 'main.c', 'bytes.f90')"
exits 0 meson setup --native-file buildprobe-out/meson.ini build
exits 0 ninja -C build
exits 0 build/mixed
prints 8 8
exits 0 buildprobe check --json --toolchain buildprobe-out/meson.ini fortran.mangling fortran.integer_size
holds '[.probes[].value] | sort == [8, "name"]'

write configure.ac 'AC_INIT([mixed], [1])' AC_PROG_FC AC_PROG_F77 'AC_CONFIG_FILES([seen])' AC_OUTPUT
write seen.in '@FC@ @FCFLAGS@' '@F77@ @FFLAGS@'
autoconf
CONFIG_SITE=$PWD/buildprobe-out/config.site exits 0 ./configure
command="$(command -v gfortran) -fno-underscoring -fdefault-integer-8"
equals seen "$command"$'\n'"$command"$'\n'

load buildprobe-out/env.sh
same "$FC $FFLAGS $FCFLAGS" "$command -fdefault-integer-8"
