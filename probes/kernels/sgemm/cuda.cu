// CUDA: each thread keeps a square of sums in registers.
#include "../cuda.hpp"
#include "sgemm.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

constexpr size_t side = 4;

__global__ void multiply(size_t m, size_t n, size_t k, const float* a, const float* b, float* c) {
  const size_t across = (n + side - 1) / side;
  const size_t row = thread_index() / across * side, column = thread_index() % across * side;
  if (row >= m)
    return;
  float sums[side][side] = {};
  for (size_t p = 0; p < k; ++p) {
    float from_a[side], from_b[side];
    for (size_t i = 0; i < side; ++i) {
      from_a[i] = row + i < m ? a[(row + i) * k + p] : 0.0f;
      from_b[i] = column + i < n ? b[p * n + column + i] : 0.0f;
    }
    for (size_t i = 0; i < side; ++i)
      for (size_t j = 0; j < side; ++j)
        sums[i][j] += from_a[i] * from_b[j];
  }
  for (size_t i = 0; i < side; ++i)
    for (size_t j = 0; j < side; ++j)
      if (row + i < m && column + j < n)
        c[(row + i) * n + column + j] = sums[i][j];
}

} // namespace

Status sgemm(const Sgemm& problem) {
  Device device(kernels_can_run());
  DeviceMatrix<float> a(device, problem.m, problem.k), b(device, problem.k, problem.n), c(device, problem.m, problem.n);
  a.upload(problem.a, problem.a_stride);
  b.upload(problem.b, problem.b_stride);
  const size_t tiles = (problem.m + side - 1) / side * ((problem.n + side - 1) / side);
  if (device.ok() && tiles > 0)
    multiply<<<blocks_for(tiles), threads_per_block>>>(problem.m, problem.n, problem.k, a.data(), b.data(), c.data());
  c.download(problem.c, problem.c_stride);
  return device.status();
}

} // namespace KERNEL_BACKEND
} // namespace kernels
