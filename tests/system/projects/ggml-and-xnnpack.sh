#!/bin/bash -e
# ggml follows the baseline, and XNNPACK loses only what the assembler lacks.
. "$(dirname "$0")/../prelude.bash"
needs qemu-x86_64

write old/as '#!/bin/sh' 'exec /usr/bin/as -march=+noavx_vnni "$@"'
turned_on() {
  buildprobe run --json --cc "gcc -B$PWD/old/" --cxx "g++ -B$PWD/old/" --cflags -O0 --cxxflags -O0 "$@" |
    jq -r '.backends + .options | [to_entries[] | select(.value.value) | .key | sub("^(GGML|XNNPACK_ENABLE)_"; "")]
           | sort | join(" ")'
}

exits 0 turned_on --profile ggml --baseline x86-64-v2
prints 'OPENMP SSE42 USE_OPENMP'
exits 0 turned_on --profile ggml --baseline native --runner 'qemu-x86_64 -cpu Haswell'
prints 'AVX AVX2 BMI2 F16C FMA OPENMP SSE42 USE_OPENMP'
exits 0 turned_on --profile xnnpack
contains "$stdout" 'ASSEMBLY AVX AVX2 AVX256SKX AVX256VNNI ' ' AVX512VNNI '
lacks "$stdout" AVXVNNI

needs arm-linux-gnueabihf-g++
exits 0 buildprobe run --json --profile ggml --cc arm-linux-gnueabihf-gcc --cxx arm-linux-gnueabihf-g++ --baseline armv7-a+neon
exits 0 arm-linux-gnueabihf-gcc -dM -E -xc /dev/null "-march=$(jq -r .variables.GGML_CPU_ARM_ARCH.value "$stdout")"
contains "$stdout" '__ARM_NEON '
