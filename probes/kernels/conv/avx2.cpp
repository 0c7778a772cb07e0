// AVX2 and FMA.
#include "blocking.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  static constexpr size_t outputs = 4, pixels = 16;

  static void convolve(const Window& window, const float* const* weights, float* sums) {
    __m256 left[outputs], right[outputs];
    KERNEL_UNROLL
    for (size_t o = 0; o < outputs; ++o)
      left[o] = right[o] = _mm256_setzero_ps();
    for (size_t index = 0; index < window.lines; ++index) {
      const float* line = window.line(index);
      for (size_t tap = 0; tap < 3; ++tap) {
        const __m256 in_left = _mm256_loadu_ps(line + tap), in_right = _mm256_loadu_ps(line + tap + 8);
        KERNEL_UNROLL
        for (size_t o = 0; o < outputs; ++o) {
          const __m256 weight = _mm256_set1_ps(weights[o][index * 3 + tap]);
          left[o] = _mm256_fmadd_ps(weight, in_left, left[o]);
          right[o] = _mm256_fmadd_ps(weight, in_right, right[o]);
        }
      }
    }
    KERNEL_UNROLL
    for (size_t o = 0; o < outputs; ++o) {
      _mm256_storeu_ps(sums + o * pixels, left[o]);
      _mm256_storeu_ps(sums + o * pixels + 8, right[o]);
    }
  }
};

} // namespace

Status conv(const Conv& problem) { return convolve_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
