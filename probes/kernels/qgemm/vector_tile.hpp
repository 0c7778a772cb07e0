// A tile that is two vectors of 32-bit sums wide. A backend supplies:
//
//   struct Unit {
//     using A, B; static constexpr a_offset, rows, group;   // As blocking.hpp describes them.
//     using Sums;
//     static auto load(const B*);    // One group for each sum.
//     static auto splat(const A*);   // The same group for each sum.
//     static Sums multiply_add(a, b, Sums);
//     static void store(int32_t*, Sums);
//   };
#ifndef KERNELS_QGEMM_VECTOR_TILE_HPP
#define KERNELS_QGEMM_VECTOR_TILE_HPP

#include "blocking.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

template <typename Unit>
struct VectorTile : Unit {
  using Sums = typename Unit::Sums;
  using Unit::group;
  using Unit::rows;
  static constexpr size_t lanes = sizeof(Sums) / sizeof(int32_t), columns = 2 * lanes;

  static void multiply(size_t steps, const typename Unit::A* a, const typename Unit::B* b, int32_t* sums) {
    Sums left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r)
      left[r] = right[r] = Sums();
    for (size_t step = 0; step < steps; ++step, a += rows * group, b += columns * group) {
      const auto b_left = Unit::load(b), b_right = Unit::load(b + lanes * group);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const auto factor = Unit::splat(a + r * group);
        left[r] = Unit::multiply_add(factor, b_left, left[r]);
        right[r] = Unit::multiply_add(factor, b_right, right[r]);
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      Unit::store(sums + r * columns, left[r]);
      Unit::store(sums + r * columns + lanes, right[r]);
    }
  }
};

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
