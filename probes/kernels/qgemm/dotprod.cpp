// Arm's dot-product extension. SDOT needs both sides signed, so a is moved down by 128.
#include "blocking.hpp"

#include <arm_neon.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  using A = int8_t;
  using B = int8_t;
  static constexpr int a_offset = 128;
  static constexpr size_t rows = 8, columns = 8, group = 4;

  static void multiply(size_t steps, const A* a, const B* b, int32_t* sums) {
    int32x4_t left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r)
      left[r] = right[r] = vdupq_n_s32(0);
    for (size_t step = 0; step < steps; ++step, a += rows * group, b += columns * group) {
      const int8x16_t b_left = vld1q_s8(b), b_right = vld1q_s8(b + 4 * group);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const int8x16_t quad = vreinterpretq_s8_s32(vdupq_n_s32(load_group(a + r * group)));
        left[r] = vdotq_s32(left[r], quad, b_left);
        right[r] = vdotq_s32(right[r], quad, b_right);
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
