#!/bin/bash -e
# The scalar kernels are right, and their mutants are caught.
. "$(dirname "$0")/common.bash"

mutant sgemm.scalar sgemm/portable_tile.hpp 'add ? c[j] + sums[r][j] : ' ''
mutant qgemm.scalar qgemm/blocking.hpp ' + half)' ')'
mutant conv.scalar conv/scalar.cpp 'line[j + 2]' 'line[j + 1]'
mutant spconv.scalar spconv/steps.hpp 'from[c] > to[c]' 'from[c] > 0'
verify_and_mutate --cc gcc
