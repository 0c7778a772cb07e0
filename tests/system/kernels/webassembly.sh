#!/bin/bash -e
# The WebAssembly kernels are right under Node.js, and their mutants are caught.
. "$(dirname "$0")/common.bash"
needs clang++-19 wasm-ld-19 node /usr/lib/wasm32-wasi/libc.a
wasi=(--cc 'clang-19 --target=wasm32-wasi')
# An optimised link runs any wasm-opt that is installed, and Debian's is too old for relaxed SIMD.
if command -v wasm-opt; then wasi+=(--build-type debug); fi

mutant sgemm.simd128 sgemm/wasm.cpp 'f32x4_add(sum' 'f32x4_sub(sum'
# Node.js 18 has only a draft of relaxed SIMD, and 20 needs to be asked for it.
node=node
version=$(node -p 'parseInt(process.versions.node)')
if ((version == 20)); then node+=' --experimental-wasm-relaxed-simd'; fi
if ((version >= 20)); then mutant sgemm.relaxed_simd sgemm/wasm.cpp relaxed_madd relaxed_nmadd; fi
verify_and_mutate "${wasi[@]}" --runner "$node"

# A store past the end of a row is caught, and one outside the module's memory traps.
cp "$SOURCE_DIR/probes/kernels/sgemm/wasm.cpp" kernels/sgemm/
replace kernels/sgemm/wasm.cpp 'store(to, value);' 'store(to, value), to[4] = 0;'
exits 1 buildprobe check --json --probes kernels "${wasi[@]}" --runner node kernel.sgemm.simd128
holds '.probes[] | .runs == "wrong" and .cause == "wrong-result"'
replace kernels/sgemm/wasm.cpp 'to[4] = 0' 'to[400000000] = 0'
exits 1 buildprobe check --json --probes kernels "${wasi[@]}" --runner node kernel.sgemm.simd128
holds '.probes[] | .runs == "wrong" and .cause == "crash" and (.reason | contains("memory access out of bounds"))'
