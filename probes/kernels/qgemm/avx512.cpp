// AVX-512BW. The bytes are widened to 16 bits first, so that no pair of products saturates.
#include "vector_tile.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using A = int16_t;
  using B = int16_t;
  using Sums = __m512i;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 8, group = 2;

  static __m512i load(const B* from) { return _mm512_loadu_si512(from); }
  static __m512i splat(const A* from) { return _mm512_set1_epi32(load_group(from)); }
  static Sums multiply_add(__m512i a, __m512i b, Sums sums) { return _mm512_add_epi32(sums, _mm512_madd_epi16(a, b)); }
  static void store(int32_t* to, Sums sums) { _mm512_storeu_si512(to, sums); }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
