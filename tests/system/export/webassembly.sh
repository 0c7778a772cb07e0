#!/bin/bash -e
# For WebAssembly the module, like run, dispatches nothing, and takes a module that the engine refuses for a "no".
. "$(dirname "$0")/common.bash"
needs clang-19 wasm-ld-19 node /usr/lib/wasm32-wasi/libc.a

# It spoils the opcode of the relaxed multiply-add, so that every version of Node.js lacks it.
write engine.js 'const bytes = require("fs").readFileSync(process.argv[2]), at = bytes.indexOf("fd8502", "hex")' \
  'if (at >= 0) bytes.write("fdff7f", at, "hex")' \
  'const wasi = new (require("wasi").WASI)({version: "preview1", args: process.argv.slice(2), returnOnExit: true})' \
  'process.exit(wasi.start(new WebAssembly.Instance(new WebAssembly.Module(bytes), {wasi_snapshot_preview1: wasi.wasiImport})))'
write buildprobe.toml 'format = 1' 'baseline = "wasm2"' '[backend]' 'SIMD = { needs = ["wasm.simd128"] }' \
  'RELAXED = { needs = ["wasm.relaxed_simd"], dispatch = true }' '[option]' 'BUILDS = { needs = ["wasm.relaxed_simd"] }' \
  'RUNS = { when = "runs(wasm.relaxed_simd)" }' 'SIMD_RUNS = { when = "runs(wasm.simd128)" }' \
  'PTHREAD = { when = "flag:-pthread" }'
export_project C
CC='clang-19 --target=wasm32-wasi' RUNNER="node $PWD/engine.js" agrees_with_run -DCMAKE_SYSTEM_NAME=Generic
sets SIMD=ON RELAXED=OFF BUILDS=ON RUNS=OFF SIMD_RUNS=ON PTHREAD=OFF
