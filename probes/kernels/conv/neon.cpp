// NEON, for 64-bit and 32-bit Arm.
#include "blocking.hpp"

#include "../neon.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  static constexpr size_t outputs = 4, pixels = 8;

  static void convolve(const Window& window, const float* const* weights, float* sums) {
    float32x4_t left[outputs], right[outputs];
    KERNEL_UNROLL
    for (size_t o = 0; o < outputs; ++o)
      left[o] = right[o] = vdupq_n_f32(0.0f);
    for (size_t index = 0; index < window.lines; ++index) {
      const float* line = window.line(index);
      for (size_t tap = 0; tap < 3; ++tap) {
        const float32x4_t in_left = vld1q_f32(line + tap), in_right = vld1q_f32(line + tap + 4);
        KERNEL_UNROLL
        for (size_t o = 0; o < outputs; ++o) {
          const float32x4_t weight = vdupq_n_f32(weights[o][index * 3 + tap]);
          left[o] = multiply_add(weight, in_left, left[o]);
          right[o] = multiply_add(weight, in_right, right[o]);
        }
      }
    }
    KERNEL_UNROLL
    for (size_t o = 0; o < outputs; ++o) {
      vst1q_f32(sums + o * pixels, left[o]);
      vst1q_f32(sums + o * pixels + 4, right[o]);
    }
  }
};

} // namespace

Status conv(const Conv& problem) { return convolve_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
