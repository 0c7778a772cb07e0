// A tile in plain C++, for the backends that need no instruction set.
#ifndef KERNELS_SGEMM_PORTABLE_TILE_HPP
#define KERNELS_SGEMM_PORTABLE_TILE_HPP

#include "blocking.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

struct PortableTile {
  static constexpr size_t rows = 4, columns = 8;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    float sums[rows][columns] = {};
    for (size_t p = 0; p < depth; ++p, b += columns) {
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        KERNEL_LANES
        for (size_t j = 0; j < columns; ++j)
          sums[r][j] += a[r][p] * b[j];
      }
    }
    for (size_t r = 0; r < rows; ++r, c += stride)
      for (size_t j = 0; j < columns; ++j)
        c[j] = add ? c[j] + sums[r][j] : sums[r][j];
  }
};

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
