#!/bin/bash -e
# FBGEMM: a stray flag makes a compiler with AVX-512 seem to lack it.
. "$(dirname "$0")/../prelude.bash"
needs clang++-14

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(p CXX)
include(CheckCXXCompilerFlag)
foreach(feature AVX512)
  check_cxx_compiler_flag(-mavx512f COMPILER_SUPPORTS_${feature})
  check_cxx_compiler_flag(-Wmade-up TRUE_NO_FOR_${feature})
endforeach()
if(NOT COMPILER_SUPPORTS_AVX512)
  message(FATAL_ERROR "A compiler with AVX512 support is required.")
endif()
EOF
in_recipe() { CXX=clang++-14 CXXFLAGS='-O2 -Wno-error=restrict' "$@"; }

exits 1 in_recipe cmake -G Ninja -S . -B b
cat "$stdout" "$stderr" >ci.log
exits 1 in_recipe buildprobe doctor --json --log ci.log
holds '[.findings[].code] == ["feature-check-failed"]'

exits 1 buildprobe doctor --json --build-dir b
holds '.findings | length == 1 and (.[0] | .code == "false-negative" and .fix_tested and .culprits == ["-Wno-error=restrict"]
       and (.message | contains("COMPILER_SUPPORTS_AVX512") and (contains("TRUE_NO") | not)))'

exits 0 in_recipe buildprobe run --profile fbgemm
exits 0 in_recipe cmake -C buildprobe-out/cache.cmake -S . -B seeded
