#!/bin/bash -e
# buildprobe_run() asks the Fortran compiler of the project that calls it, under that project's flags.
. "$(dirname "$0")/common.bash"
needs gfortran

write buildprobe.toml 'format = 1' '[variable.INTEGER_SIZE]' 'value_of = "fortran.integer_size"'
write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(only Fortran)
include("$ENV{SOURCE_DIR}/packaging/BuildprobeRun.cmake")
string(APPEND CMAKE_Fortran_FLAGS " -fdefault-integer-8")
buildprobe_run(PROFILES buildprobe.toml)
message(STATUS "INTEGER has ${INTEGER_SIZE} bytes")
EOF
FCFLAGS=-O1 exits 0 cmake -G Ninja -S . -B build -DBUILDPROBE_EXECUTABLE="$BUILDPROBE"
contains "$stdout" 'INTEGER has 8 bytes'
