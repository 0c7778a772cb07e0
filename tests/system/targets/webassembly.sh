#!/bin/bash -e
# WebAssembly is a target like the others, but an engine refuses a module whole, so nothing in it is dispatched.
. "$(dirname "$0")/common.bash"
needs clang-19 wasm-ld-19 node /usr/lib/wasm32-wasi/libc.a
export CC='clang-19 --target=wasm32-wasi'

exits 1 buildprobe check --json wasm.simd128 x86.sse2 function:{puts,fork} header:{stdio,made_up}.h sizeof:long
holds '.target | .arch == "wasm32" and .os == "wasi"'
holds '[.probes | to_entries[] | select(.value.builds == "yes").key] == ["function:puts", "header:stdio.h", "sizeof:long", "wasm.simd128"]'
holds '.probes["sizeof:long"].value == 4'
holds '.findings[0] | .code == "no-runner" and .fix == "Pass --runner node" and .fix_tested'

# This C library was built without threads, which the linker notices only in a program that uses it.
exits 1 buildprobe check --json flag:-pthread flag:-mbulk-memory flag:-Weverything
holds '.probes["flag:-pthread"] | .builds == "no" and (.reason | contains("--shared-memory"))'
holds '.probes["flag:-mbulk-memory"].builds == "yes" and .probes["flag:-Weverything"].builds == "yes"'

# No engine has the opcode that this puts in the place of the probe's own, i32x4.dot_i16x8_s.
write old-engine '#!/bin/bash' 'LC_ALL=C sed -i "s/\xfd\xba\x01/\xfd\xff\x7f/" "${@: -1}"' 'exec node "$@"'
mkdir old
mv old-engine old/node
exits 0 buildprobe check --json --runner old/node wasm.simd128
holds '.probes[] | .builds == "yes" and .runs == "no" and .cause == "cpu-lacks-feature"'

write buildprobe.toml 'format = 1' '[backend.SIMD]' 'needs = ["wasm.simd128"]' 'dispatch = true' \
  '[backend.RELAXED]' 'needs = ["wasm.relaxed_simd"]' 'dispatch = true'
exits 0 buildprobe run --json --runner node --baseline wasm2 --emit dispatch
holds '.backends.SIMD.value and (.backends.RELAXED.value | not) and .probes["wasm.simd128"].runs == "yes"'
holds '.backends.RELAXED | tostring | contains("no run-time check can guard code in WebAssembly")'

# The runner reaches CMake with all that it needs.
write main.c '#include "buildprobe-out/dispatch.h"' 'int main(void) { return !SIMD_available() || RELAXED_available(); }'
write CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(main C)' 'add_executable(main main.c)' \
  'enable_testing()' 'add_test(NAME main COMMAND main)'
exits 0 cmake -C buildprobe-out/cache.cmake -G Ninja -B build
exits 0 cmake --build build
exits 0 ctest --test-dir build --no-tests=error
