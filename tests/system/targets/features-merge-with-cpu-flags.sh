#!/bin/bash -e
# Features merge on top of the user's own CPU flags.
. "$(dirname "$0")/../prelude.bash"
needs clang-19 aarch64-linux-gnu-gcc arm-linux-gnueabihf-gcc

write buildprobe.toml 'format = 1' '[backend.ALL]' 'needs = ["arm.dotprod", "arm.fp16", "arm.aes"]' 'dispatch = true'
write k.c <<'EOF'
#include <arm_neon.h>
#ifndef __ARM_FEATURE_CRC32
#error the CRC32 of the CPU was lost
#endif
int32x4_t s; int8x16_t a; float16x8_t h; uint8x16_t b;
int main(void) { s = vdotq_s32(s, a, a); h = vaddq_f16(h, h); b = vaeseq_u8(b, b); return 0; }
EOF

# A subshell, so that one env.sh does not choose the toolchain of the next run.
merges_with() (
  exits 0 buildprobe run --cc "$*"
  load buildprobe-out/env.sh
  same "$ALL" 1
  read -ra flags <<<"$ALL_FLAGS"
  exits 0 "$@" "${flags[@]}" -Werror -c k.c
  equals "$stderr" ''
)
merges_with aarch64-linux-gnu-gcc -mcpu=cortex-a53
merges_with aarch64-linux-gnu-gcc -march=armv8-a+crc
merges_with clang-19 --target=aarch64-linux-gnu -mcpu=cortex-a72
merges_with arm-linux-gnueabihf-gcc -mcpu=cortex-a7
