// NEON, in a tile that also fits the sixteen registers of 32-bit Arm.
#include "blocking.hpp"

#include "../neon.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  static constexpr size_t rows = 6, columns = 8;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    float32x4_t left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      left[r] = add ? vld1q_f32(c + r * stride) : vdupq_n_f32(0.0f);
      right[r] = add ? vld1q_f32(c + r * stride + 4) : vdupq_n_f32(0.0f);
    }
    for (size_t p = 0; p < depth; ++p, b += columns) {
      const float32x4_t b_left = vld1q_f32(b), b_right = vld1q_f32(b + 4);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const float32x4_t factor = vdupq_n_f32(a[r][p]);
        left[r] = multiply_add(factor, b_left, left[r]);
        right[r] = multiply_add(factor, b_right, right[r]);
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      vst1q_f32(c + r * stride, left[r]);
      vst1q_f32(c + r * stride + 4, right[r]);
    }
  }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
