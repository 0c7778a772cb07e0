#!/bin/bash -e
# The mangling and the size of INTEGER follow the flags, from whichever place those come, and need no link.
. "$(dirname "$0")/../prelude.bash"
needs gfortran

# usage: values_are JSON ARGUMENT...
values_are() {
  exits 0 buildprobe check --json --compile-only "${@:2}" fortran.mangling fortran.integer_size
  holds "[.probes[\"fortran.mangling\", \"fortran.integer_size\"].value] == $1"
}

values_are '["name_", 4]'
FFLAGS='-fno-underscoring -fdefault-integer-8' values_are '["name", 8]'
FFLAGS=-fno-underscoring FCFLAGS=-ff2c values_are '["name__", 4]'
FCFLAGS=-ff2c values_are '["name_", 8]' --fflags '-finteger-4-integer-8 -g -flto -ffixed-form -std=f95 -Wall -Werror'
FC=/nonexistent values_are '["name", 4]' --fc 'gfortran -fno-underscoring'
# CMake and Meson keep CPPFLAGS from Fortran.
CPPFLAGS=-fno-underscoring values_are '["name_", 4]'
