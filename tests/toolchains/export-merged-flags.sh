#!/bin/bash -e
# The exported module merges -march and -mcpu with the user's own as `run` does.
. "$(dirname "$0")/../system/export/common.bash"
needs clang-14 {aarch64-linux-gnu,arm-linux-gnueabihf,riscv64-linux-gnu,powerpc64le-linux-gnu,s390x-linux-gnu}-gcc

write buildprobe.toml <<'END'
format = 1
[probe.on_dotprod]
stage = "compile"
needs = ["arm.dotprod"]
code = "int x;"
[backend]
CRC = { needs = ["arm.crc32"] }
NEON = { needs = ["arm.neon"], dispatch = true }
DOT = { needs = ["on_dotprod", "arm.crc32", "arm.aes"], dispatch = true }
BITS = { needs = ["riscv.zbb", "riscv.zba"], dispatch = true }
POWER = { needs = ["ppc.vsx", "ppc.vsx3"], dispatch = true }
NEWER_RISCV = { needs = ["riscv.zbc", "riscv.zba"], dispatch = true }
Z = { needs = ["s390.vxe", "s390.vxe2"], dispatch = true }
END
export_project C

while read -r compiler flags; do
  CC=$compiler CFLAGS=$flags agrees_with_run -DCMAKE_SYSTEM_NAME=Linux </dev/null
done <<'END'
aarch64-linux-gnu-gcc -march=armv8.4-a+nocrc
aarch64-linux-gnu-gcc -mcpu=neoverse-n1
aarch64-linux-gnu-gcc -mcpu=cortex-a57 -march=armv8-a+crc -mtune=cortex-a72
clang-14 --target=aarch64-linux-gnu -march=armv9-a
arm-linux-gnueabihf-gcc
arm-linux-gnueabihf-gcc -mcpu=cortex-a7 -mfpu=vfpv4
riscv64-linux-gnu-gcc
riscv64-linux-gnu-gcc -march=rv64imafdc_zbs
powerpc64le-linux-gnu-gcc
powerpc64le-linux-gnu-gcc -mcpu=power10
s390x-linux-gnu-gcc -march=z13
END
