#!/bin/bash -e
# The OpenMP kernels are right, and their mutants are caught.
. "$(dirname "$0")/common.bash"

mutant sgemm.openmp sgemm/openmp.cpp 'band.a += first * problem.a_stride;' ''
mutant spconv.openmp spconv/openmp.cpp 'share_start(pairs, part, parts)' 'share_start(pairs, part, parts) + (part == 6)'
verify_and_mutate --cc gcc
