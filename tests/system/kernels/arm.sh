#!/bin/bash -e
# The Arm kernels are right under QEMU, and their mutants are caught.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-g++ qemu-aarch64

mutant sgemm.neon sgemm/neon.cpp 'vld1q_f32(' 'vld1q_dup_f32('
mutant sgemm.sve sgemm/sve.cpp 's7 = svmla' 's7 = svmls'
mutant qgemm.neon qgemm/neon.cpp vmlal_s16 vmlsl_s16
mutant qgemm.dotprod qgemm/dotprod.cpp 'a_offset = 128' 'a_offset = 0'
mutant qgemm.i8mm qgemm/i8mm.cpp vget_high_s32 vget_low_s32
mutant conv.neon conv/neon.cpp 'index * 3 + tap' 'index * 3'
# Twelve lanes do not divide the tile, which only code for any vector length survives.
verify_and_mutate --cc aarch64-linux-gnu-gcc --runner 'qemu-aarch64 -cpu max,sve384=on -L /usr/aarch64-linux-gnu'
