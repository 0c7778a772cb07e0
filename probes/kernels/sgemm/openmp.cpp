// Each thread multiplies a band of rows.
#include "../openmp.hpp"
#include "portable_tile.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

Status sgemm(const Sgemm& problem) {
  const Team team(problem.threads);
  const int bands = team.size();
#pragma omp parallel for num_threads(bands) schedule(static)
  for (int index = 0; index < bands; ++index) {
    const size_t first = share_start(problem.m, index, bands);
    Sgemm band = problem;
    band.m = share_start(problem.m, index + 1, bands) - first;
    band.a += first * problem.a_stride;
    band.c += first * problem.c_stride;
    if (band.m > 0)
      multiply_in_tiles<PortableTile>(band);
  }
  return Status::DoneOnThreads;
}

} // namespace KERNEL_BACKEND
} // namespace kernels
