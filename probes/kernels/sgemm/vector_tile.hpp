// A tile that is two vectors wide, for instruction sets whose vectors have a fixed size. A backend supplies:
//
//   struct Unit {
//     using Vector;
//     static constexpr size_t rows;   // Twice as many registers hold sums.
//     static Vector load(const float*), splat(float), multiply_add(Vector a, Vector b, Vector sum);
//     static void store(float*, Vector);
//   };
#ifndef KERNELS_SGEMM_VECTOR_TILE_HPP
#define KERNELS_SGEMM_VECTOR_TILE_HPP

#include "blocking.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

template <typename Unit>
struct VectorTile {
  using Vector = typename Unit::Vector;
  static constexpr size_t rows = Unit::rows, lanes = sizeof(Vector) / sizeof(float), columns = 2 * lanes;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    Vector left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      left[r] = add ? Unit::load(c + r * stride) : Unit::splat(0.0f);
      right[r] = add ? Unit::load(c + r * stride + lanes) : Unit::splat(0.0f);
    }
    for (size_t p = 0; p < depth; ++p, b += columns) {
      const Vector b_left = Unit::load(b), b_right = Unit::load(b + lanes);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const Vector factor = Unit::splat(a[r][p]);
        left[r] = Unit::multiply_add(factor, b_left, left[r]);
        right[r] = Unit::multiply_add(factor, b_right, right[r]);
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      Unit::store(c + r * stride, left[r]);
      Unit::store(c + r * stride + lanes, right[r]);
    }
  }
};

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
