// AVX-512BW. The bytes are widened to 16 bits first, so that no pair of products saturates.
#include "blocking.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  using A = int16_t;
  using B = int16_t;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 8, columns = 32, group = 2;

  static void multiply(size_t steps, const A* a, const B* b, int32_t* sums) {
    __m512i left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r)
      left[r] = right[r] = _mm512_setzero_si512();
    for (size_t step = 0; step < steps; ++step, a += rows * group, b += columns * group) {
      const __m512i b_left = _mm512_loadu_si512(b), b_right = _mm512_loadu_si512(b + 16 * group);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const __m512i pair = _mm512_set1_epi32(load_group(a + r * group));
        left[r] = _mm512_add_epi32(left[r], _mm512_madd_epi16(pair, b_left));
        right[r] = _mm512_add_epi32(right[r], _mm512_madd_epi16(pair, b_right));
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      _mm512_storeu_si512(sums + r * columns, left[r]);
      _mm512_storeu_si512(sums + r * columns + 16, right[r]);
    }
  }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
