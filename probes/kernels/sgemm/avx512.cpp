// AVX-512F: sixteen independent sums keep two multiply-add units busy.
#include "vector_tile.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using Vector = __m512;
  static constexpr size_t rows = 8;

  static Vector load(const float* from) { return _mm512_loadu_ps(from); }
  static Vector splat(float value) { return _mm512_set1_ps(value); }
  static Vector multiply_add(Vector a, Vector b, Vector sum) { return _mm512_fmadd_ps(a, b, sum); }
  static void store(float* to, Vector value) { _mm512_storeu_ps(to, value); }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
