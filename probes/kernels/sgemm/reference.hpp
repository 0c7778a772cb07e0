#ifndef KERNELS_SGEMM_REFERENCE_HPP
#define KERNELS_SGEMM_REFERENCE_HPP

#include "sgemm.hpp"

#include <buildprobe/tester.hpp>

namespace kernels {

// Writes the m x n sums that c should hold.
inline void reference(const Sgemm& problem, buildprobe::Sum* expected) {
  for (size_t i = 0; i < problem.m; ++i)
    for (size_t j = 0; j < problem.n; ++j) {
      buildprobe::Sum sum = {};
      for (size_t p = 0; p < problem.k; ++p)
        sum.add(problem.a[i * problem.a_stride + p], problem.b[p * problem.b_stride + j]);
      *expected++ = sum;
    }
}

} // namespace kernels

#endif
