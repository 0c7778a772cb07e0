// AVX2. The bytes are widened to 16 bits first: vpmaddubsw would take them as they are, but saturates at 2 * 255 * 127.
#include "vector_tile.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using A = int16_t;
  using B = int16_t;
  using Sums = __m256i;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 4, group = 2;

  static __m256i load(const void* from) { return _mm256_loadu_si256(static_cast<const __m256i*>(from)); }
  static __m256i splat(const A* from) { return _mm256_set1_epi32(load_group(from)); }
  static Sums multiply_add(__m256i a, __m256i b, Sums sums) { return _mm256_add_epi32(sums, _mm256_madd_epi16(a, b)); }
  static void store(void* to, Sums sums) { _mm256_storeu_si256(static_cast<__m256i*>(to), sums); }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
