#ifndef KERNELS_QGEMM_REFERENCE_HPP
#define KERNELS_QGEMM_REFERENCE_HPP

#include "qgemm.hpp"

namespace kernels {

// Writes the m x n sums, and the m x n bytes that c should hold. It divides where the kernels shift.
inline void reference(const Qgemm& problem, int32_t* sums, uint8_t* bytes) {
  const int64_t divisor = int64_t{1} << problem.shift;
  for (size_t i = 0; i < problem.m; ++i)
    for (size_t j = 0; j < problem.n; ++j) {
      int32_t sum = problem.bias[j];
      for (size_t p = 0; p < problem.k; ++p)
        sum += (problem.a[i * problem.a_stride + p] - problem.a_zero) * problem.b[p * problem.b_stride + j];
      const int64_t raised = int64_t{sum} * problem.multiplier + divisor / 2;
      const int64_t value = raised / divisor - (raised % divisor < 0 ? 1 : 0) + problem.c_zero;
      *sums++ = sum;
      *bytes++ = static_cast<uint8_t>(value < 0 ? 0 : value > 255 ? 255 : value);
    }
}

} // namespace kernels

#endif
