// AVX-512 VNNI: vpdpbusd adds four products of bytes to each 32-bit sum.
#include "vector_tile.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using A = uint8_t;
  using B = int8_t;
  using Sums = __m512i;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 8, group = 4;

  static __m512i load(const B* from) { return _mm512_loadu_si512(from); }
  static __m512i splat(const A* from) { return _mm512_set1_epi32(load_group(from)); }
  static Sums multiply_add(__m512i a, __m512i b, Sums sums) { return _mm512_dpbusd_epi32(sums, a, b); }
  static void store(int32_t* to, Sums sums) { _mm512_storeu_si512(to, sums); }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
