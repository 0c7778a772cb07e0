#!/bin/bash -e
# conda-forge's Emscripten and Node.js. Its first link builds the C and C++ libraries, and its wasm-opt is too old for
# the options that -O2 and -O3 pass.
. "$(dirname "$0")/../system/export/common.bash"
needs "$TOOLS_DIR/emscripten/bin/emcc"
export PATH=$TOOLS_DIR/emscripten/bin:$PATH RUNNER=$TOOLS_DIR/emscripten/bin/node CFLAGS=-O1 CXXFLAGS=-O1

exits 1 buildprobe check --json --cc emcc --timeout 1200 --runner "$RUNNER" kernel.sgemm.{simd128,relaxed_simd} function:{puts,made_up}
holds '.target.os == "emscripten" and .probes["function:puts"].builds == "yes" and .probes["function:made_up"].builds == "no"'
holds '.probes["kernel.sgemm.simd128"].runs == "yes" and .probes["kernel.sgemm.relaxed_simd"].runs == "yes"'

# Its toolchain file serves run and an exported module alike.
file=$(echo "$TOOLS_DIR"/emscripten/lib/emscripten-*/cmake/Modules/Platform/Emscripten.cmake)
write buildprobe.toml 'format = 1' 'baseline = "wasm2"' '[backend]' 'SIMD = { needs = ["wasm.simd128"] }' \
  'RELAXED = { needs = ["wasm.relaxed_simd"], dispatch = true }' '[option.RUNS]' 'when = "runs(wasm.relaxed_simd)"'
export_project C
agrees_with_run --toolchain "$file" -- --toolchain "$file"
sets SIMD=ON SIMD_FLAGS=-msimd128 RELAXED=OFF RUNS=ON
