#!/bin/bash -e
# The ABI probes tell the C++ library and its string ABI.
. "$(dirname "$0")/../prelude.bash"

exits 1 buildprobe check --json --cxx g++ 'abi.*'
holds '.probes["abi.cxx_library"].value == "libstdc++"'
holds '[.probes | to_entries[] | select(.value.builds != "yes" or .value.runs == "wrong") | .key]
       == ["abi.undefined_symbols"]'
exits 1 buildprobe check --cxx g++ --cxxflags -D_GLIBCXX_USE_CXX11_ABI=0 abi.cxx11_string
exits 1 buildprobe check --cc gcc --ldflags -Wl,--no-undefined abi.shared_undefined_symbols
