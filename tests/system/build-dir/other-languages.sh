#!/bin/bash -e
# A folder whose checks are in Fortran is not declared sound.
. "$(dirname "$0")/../prelude.bash"
needs gfortran

write CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(p C Fortran)'
exits 0 cmake -S . -B build
exits 0 buildprobe doctor --build-dir build
contains "$stdout" 'checks in Fortran were not examined'
lacks "$stdout" 'nothing is wrong'
