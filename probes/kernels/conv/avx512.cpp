// AVX-512F.
#include "blocking.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  static constexpr size_t outputs = 8, pixels = 32;

  static void convolve(const Window& window, const float* const* weights, float* sums) {
    __m512 left[outputs], right[outputs];
    KERNEL_UNROLL
    for (size_t o = 0; o < outputs; ++o)
      left[o] = right[o] = _mm512_setzero_ps();
    for (size_t index = 0; index < window.lines; ++index) {
      const float* line = window.line(index);
      for (size_t tap = 0; tap < 3; ++tap) {
        const __m512 in_left = _mm512_loadu_ps(line + tap), in_right = _mm512_loadu_ps(line + tap + 16);
        KERNEL_UNROLL
        for (size_t o = 0; o < outputs; ++o) {
          const __m512 weight = _mm512_set1_ps(weights[o][index * 3 + tap]);
          left[o] = _mm512_fmadd_ps(weight, in_left, left[o]);
          right[o] = _mm512_fmadd_ps(weight, in_right, right[o]);
        }
      }
    }
    KERNEL_UNROLL
    for (size_t o = 0; o < outputs; ++o) {
      _mm512_storeu_ps(sums + o * pixels, left[o]);
      _mm512_storeu_ps(sums + o * pixels + 16, right[o]);
    }
  }
};

} // namespace

Status conv(const Conv& problem) { return convolve_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
