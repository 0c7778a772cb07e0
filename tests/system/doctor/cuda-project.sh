#!/bin/bash -e
# CUDA code joins the project where CUDA is configured.
. "$(dirname "$0")/common.bash"
slow
needs riscv64-linux-gnu-g++
needs_optional nvcc

CUDACXX=/absent/nvcc exits 1 doctor --cc gcc
holds '[.findings[].culprits] == [["CUDACXX=/absent/nvcc"]]'

export CUDACXX=nvcc
exits 0 doctor --cc gcc
holds '.examined | index("its CUDA code") != null'

CUDAFLAGS='-O2 -arch=sm_1' exits 1 doctor --cc gcc
found broken-project '.culprits == ["-arch=sm_1"] and .fix_tested' sm_1

# That a machine has a toolkit does not make CUDA part of every build.
unset CUDACXX
CUDA_HOME=$(dirname "$(dirname "$(realpath "$(type -P nvcc)")")") exits 0 doctor --cc riscv64-linux-gnu-gcc
holds 'any(.not_examined[]; .subject == "its CUDA code")'
