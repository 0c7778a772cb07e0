#!/bin/bash -e
# torchvision: the error that is printed is noise, and a type has two identities.
. "$(dirname "$0")/../prelude.bash"
needs clang-19

exits 1 clang-19 -print-multiarch
cp "$stderr" ci.log
echo 'RuntimeError: Type c10::intrusive_ptr<Video> could not be converted to any of the known types.' >>ci.log
exits 1 buildprobe doctor --json --log ci.log
holds '[.findings[] | [.code, .severity]] == [["type-identity", "error"], ["print-multiarch", "note"]]'

toolchain=(--cxx g++ --cxxflags '-O2 -fvisibility=hidden -D__GXX_MERGED_TYPEINFO_NAMES=1')
exits 1 buildprobe check --json abi.shared_typeinfo "${toolchain[@]}"
holds '.probes[].runs == "wrong"'

CUDACXX=absent-nvcc exits 1 buildprobe doctor --json "${toolchain[@]}"
holds '.findings | length == 1 and (.[0] | .code == "abi-mismatch" and .fix_tested and
       .culprits == ["-fvisibility=hidden", "-D__GXX_MERGED_TYPEINFO_NAMES=1"])'
