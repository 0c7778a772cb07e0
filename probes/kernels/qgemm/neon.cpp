// NEON: widening multiply-adds of 16-bit values.
#include "blocking.hpp"

#include <arm_neon.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  using A = int16_t;
  using B = int16_t;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 6, columns = 8, group = 1;

  static void multiply(size_t steps, const A* a, const B* b, int32_t* sums) {
    int32x4_t left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r)
      left[r] = right[r] = vdupq_n_s32(0);
    for (size_t step = 0; step < steps; ++step, a += rows * group, b += columns * group) {
      const int16x4_t b_left = vld1_s16(b), b_right = vld1_s16(b + 4);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const int16x4_t factor = vld1_dup_s16(a + r);
        left[r] = vmlal_s16(left[r], factor, b_left);
        right[r] = vmlal_s16(right[r], factor, b_right);
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      vst1q_s32(sums + r * columns, left[r]);
      vst1q_s32(sums + r * columns + 4, right[r]);
    }
  }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
