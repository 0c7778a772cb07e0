// AVX-512F: sixteen independent sums keep two multiply-add units busy.
#include "blocking.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  static constexpr size_t rows = 8, columns = 32;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    __m512 left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      left[r] = add ? _mm512_loadu_ps(c + r * stride) : _mm512_setzero_ps();
      right[r] = add ? _mm512_loadu_ps(c + r * stride + 16) : _mm512_setzero_ps();
    }
    for (size_t p = 0; p < depth; ++p, b += columns) {
      const __m512 b_left = _mm512_loadu_ps(b), b_right = _mm512_loadu_ps(b + 16);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const __m512 factor = _mm512_set1_ps(a[r][p]);
        left[r] = _mm512_fmadd_ps(factor, b_left, left[r]);
        right[r] = _mm512_fmadd_ps(factor, b_right, right[r]);
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      _mm512_storeu_ps(c + r * stride, left[r]);
      _mm512_storeu_ps(c + r * stride + 16, right[r]);
    }
  }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
