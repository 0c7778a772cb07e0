// AVX2 and FMA: twelve of the sixteen registers hold sums.
#include "blocking.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  static constexpr size_t rows = 6, columns = 16;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    __m256 left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      left[r] = add ? _mm256_loadu_ps(c + r * stride) : _mm256_setzero_ps();
      right[r] = add ? _mm256_loadu_ps(c + r * stride + 8) : _mm256_setzero_ps();
    }
    for (size_t p = 0; p < depth; ++p, b += columns) {
      const __m256 b_left = _mm256_loadu_ps(b), b_right = _mm256_loadu_ps(b + 8);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const __m256 factor = _mm256_set1_ps(a[r][p]);
        left[r] = _mm256_fmadd_ps(factor, b_left, left[r]);
        right[r] = _mm256_fmadd_ps(factor, b_right, right[r]);
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      _mm256_storeu_ps(c + r * stride, left[r]);
      _mm256_storeu_ps(c + r * stride + 8, right[r]);
    }
  }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
