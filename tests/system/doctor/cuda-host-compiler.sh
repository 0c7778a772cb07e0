#!/bin/bash -e
# doctor finds a host compiler that nvcc accepts. Any Clang that is too new for nvcc would do as the one that it refuses;
# this one is not in every Debian 12.
. "$(dirname "$0")/common.bash"
needs_optional nvcc clang++-22

unset CUDACXX
CUDAHOSTCXX=clang++-22 exits 1 doctor --cc gcc
found cuda-host-compiler '.fix_tested and (.fix | contains("CUDAHOSTCXX=g++"))' unsupported
