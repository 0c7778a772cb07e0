#!/bin/bash -e
# nvcc builds without a GPU, and says when it refuses its host compiler.
. "$(dirname "$0")/../prelude.bash"
needs_optional nvcc

exits 0 buildprobe check --json --cxx g++ cuda cuda.architectures
holds '.probes.cuda | .builds == "yes" and (.runs == "yes" or .runs == "no")'
holds '.probes["cuda.architectures"].value | test("sm_80")'

write future-g++ '#!/bin/sh' 'exec g++ -w -U__GNUC__ -D__GNUC__=99 "$@"'
CUDAHOSTCXX=$PWD/future-g++ exits 1 buildprobe check --json --cxx g++ cuda
holds '.probes.cuda.builds == "no" and any(.findings[]; .code == "cuda-host-compiler")'
