#!/bin/bash -e
# A program in C++ and Fortran over MPI and the BLAS is configured from cache.cmake alone, built, and run as two ranks.
# Neither library is the one that CMake would find by itself.
. "$(dirname "$0")/common.bash"
reference=/usr/lib/$(gcc -print-multiarch)/blas/libblas.a
needs gfortran "$reference"

write buildprobe.toml 'format = 1' 'option.USE_MPI.when = "mpi.cxx and mpi.fortran"' 'option.USE_BLAS.when = "blas"'
FC=gfortran MPICC=mpicc.mpich BLAS_LIBS=$reference exits 0 buildprobe run --json -o out
holds '.options.USE_MPI.value and .options.USE_BLAS.value and all(.findings[], {severity: "note"}; .severity == "note")'
unset CC CXX
(
  load out/env.sh
  same "${MPIFC##*/} ${MPIEXEC##*/} ${BLAS_LIBS%% *}" "mpifort.mpich mpiexec.mpich $reference"
)

write project/CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(stack CXX Fortran)
if(NOT USE_MPI OR NOT USE_BLAS)
  message(FATAL_ERROR "the profile's decisions did not arrive")
endif()
find_package(MPI REQUIRED)
find_package(BLAS REQUIRED)
add_executable(stack main.cpp dot.f90)
target_link_libraries(stack MPI::MPI_CXX MPI::MPI_Fortran BLAS::BLAS)
file(WRITE "${CMAKE_BINARY_DIR}/launcher" "${MPIEXEC_EXECUTABLE}")
EOF
write project/dot.f90 <<'EOF'
function shared_dot(n, x) bind(c) result(total)
  use iso_c_binding
  use mpi
  integer(c_int), value :: n
  real(c_double) :: x(n), total
  double precision, external :: ddot
  call MPI_Allreduce(ddot(n, x, 1, x, 1), total, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
end function
EOF
write project/main.cpp <<'EOF'
#include <cstdio>
#include <mpi.h>
extern "C" double shared_dot(int, const double*);
int main() {
  int rank = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const double part[] = {1.0 + 2 * rank, 2.0 + 2 * rank};
  std::printf("%g\n", shared_dot(2, part));
  return MPI_Finalize();
}
EOF
exits 0 cmake -C out/cache.cmake -G Ninja -S project -B build
exits 0 cmake --build build
exits 0 readelf -d build/stack
contains "$stdout" libmpich
lacks "$stdout" blas libmpi.so
UCX_TLS=self,sm HWLOC_COMPONENTS=-gl exits 0 timeout 60 "$(<build/launcher)" -launcher fork -rmk user \
  -hosts 127.0.0.1 -localhost 127.0.0.1 -n 2 build/stack
prints 30 30
