#!/bin/bash -e
# The RISC-V kernel is right under QEMU, and its mutant is caught.
. "$(dirname "$0")/common.bash"
needs clang-19 riscv64-linux-gnu-g++ qemu-riscv64

mutant sgemm.rvv sgemm/rvv.cpp 's5 = __riscv_vfmacc' 's5 = __riscv_vfnmsac'
verify_and_mutate --cc 'clang-19 --target=riscv64-linux-gnu' --cxx 'clang++-19 --target=riscv64-linux-gnu' \
  --runner 'qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0 -L /usr/riscv64-linux-gnu'
