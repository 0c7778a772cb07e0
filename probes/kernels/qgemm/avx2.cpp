// AVX2. The bytes are widened to 16 bits first: vpmaddubsw would take them as they are, but saturates at 2 * 255 * 127.
#include "blocking.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

__m256i load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
void store(void* to, __m256i value) { _mm256_storeu_si256(static_cast<__m256i*>(to), value); }

struct Tile {
  using A = int16_t;
  using B = int16_t;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 4, columns = 16, group = 2;

  static void multiply(size_t steps, const A* a, const B* b, int32_t* sums) {
    __m256i left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r)
      left[r] = right[r] = _mm256_setzero_si256();
    for (size_t step = 0; step < steps; ++step, a += rows * group, b += columns * group) {
      const __m256i b_left = load(b), b_right = load(b + 8 * group);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const __m256i pair = _mm256_set1_epi32(load_group(a + r * group));
        left[r] = _mm256_add_epi32(left[r], _mm256_madd_epi16(pair, b_left));
        right[r] = _mm256_add_epi32(right[r], _mm256_madd_epi16(pair, b_right));
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      store(sums + r * columns, left[r]);
      store(sums + r * columns + 8, right[r]);
    }
  }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
