// Arm's 8-bit matrix extension: USMMLA multiplies two rows of eight by two columns of eight, into a 2 x 2 block.
#include "blocking.hpp"

#include <arm_neon.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  using A = uint8_t;
  using B = int8_t;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 8, columns = 8, group = 8;

  static void multiply(size_t steps, const A* a, const B* b, int32_t* sums) {
    int32x4_t blocks[rows / 2][columns / 2] = {};
    for (size_t step = 0; step < steps; ++step, a += rows * group, b += columns * group) {
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; r += 2) {
        const uint8x16_t two_rows = vld1q_u8(a + r * group);
        KERNEL_UNROLL
        for (size_t j = 0; j < columns; j += 2)
          blocks[r / 2][j / 2] = vusmmlaq_s32(blocks[r / 2][j / 2], two_rows, vld1q_s8(b + j * group));
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; r += 2) {
      KERNEL_UNROLL
      for (size_t j = 0; j < columns; j += 2) {
        vst1_s32(sums + r * columns + j, vget_low_s32(blocks[r / 2][j / 2]));
        vst1_s32(sums + (r + 1) * columns + j, vget_high_s32(blocks[r / 2][j / 2]));
      }
    }
  }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
