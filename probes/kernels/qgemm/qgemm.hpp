// Quantised matrix multiplication: unsigned 8-bit activations by signed 8-bit weights.
#ifndef KERNELS_QGEMM_HPP
#define KERNELS_QGEMM_HPP

#include "../kernel.hpp"

namespace kernels {

// sums = (a - a_zero) * b + bias, exactly, and c = clamp(round(sums * multiplier / 2^shift) + c_zero, 0, 255), with
// halves rounded up. Matrices are row-major, with strides in elements, at any alignment. So that 32 bits hold every
// sum, k is at most 16384 and each bias within 2^29 of zero.
struct Qgemm {
  size_t m, n, k;
  const uint8_t* a;
  size_t a_stride;
  const int8_t* b;
  size_t b_stride;
  const int32_t* bias; // One for each column.
  uint8_t* c;
  size_t c_stride;
  int32_t* sums; // Null, or m x n without gaps.
  int32_t multiplier;
  int shift; // From 1 to 62.
  uint8_t a_zero, c_zero;
};

namespace KERNEL_BACKEND {
Status qgemm(const Qgemm& problem);
}

} // namespace kernels

#endif
