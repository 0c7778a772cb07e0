#!/bin/bash -e
# The built-in kernels pass under strict, fast and sanitising flags.
. "$(dirname "$0")/../prelude.bash"
needs clang-14

pass_with() {
  exits 0 buildprobe check --json 'kernel.*.openmp' kernel.qgemm.scalar kernel.conv.scalar \
    --cc "$1" --cxxflags "$2 -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror"
  holds '[.probes[].runs] == ["yes", "yes", "yes", "yes"]'
}

pass_with gcc '-std=c++11 -O2 -flto -ffast-math -fno-exceptions'
pass_with clang-14 '-std=c++20 -O0 -fsanitize=address,undefined -fno-sanitize-recover=all'

# Only the tester draws these, and no build compiles that.
for batching in --no-cache --no-batch; do
  exits 0 buildprobe check $batching --cc gcc --cxxflags '-Os -Werror=suggest-attribute=const -Werror=inline' kernel.{sgemm,qgemm}.avx2
done
