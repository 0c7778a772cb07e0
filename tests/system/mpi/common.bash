# shellcheck shell=bash
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"
needs mpicc.openmpi mpiexec.openmpi mpicc.mpich mpiexec.mpich

export CC=gcc CXX=g++
