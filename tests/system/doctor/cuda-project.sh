#!/bin/bash -e
# CUDA code joins the project where CUDA is configured.
. "$(dirname "$0")/common.bash"
slow
needs_optional nvcc

CUDACXX=/absent/nvcc exits 1 doctor --cc gcc
holds '[.findings[].culprits] == [["CUDACXX=/absent/nvcc"]]'

export CUDACXX=nvcc
exits 0 doctor --cc gcc
holds '.examined | index("its CUDA code") != null'

CUDAFLAGS='-O2 -arch=sm_1' exits 1 doctor --cc gcc
found broken-project '.culprits == ["-arch=sm_1"] and .fix_tested' sm_1
