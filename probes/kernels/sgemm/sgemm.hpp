// Single-precision matrix multiplication.
#ifndef KERNELS_SGEMM_HPP
#define KERNELS_SGEMM_HPP

#include "../kernel.hpp"

namespace kernels {

// c = a * b, where a is m by k and b is k by n. Matrices are row-major, with strides in elements, at any alignment.
struct Sgemm {
  size_t m, n, k;
  const float* a;
  size_t a_stride;
  const float* b;
  size_t b_stride;
  float* c;
  size_t c_stride;
  int threads; // For backends that use threads; 0 leaves the number to the runtime.
};

namespace KERNEL_BACKEND {
Status sgemm(const Sgemm& problem);
}

} // namespace kernels

#endif
