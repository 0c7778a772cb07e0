// AVX2 and FMA: twelve of the sixteen registers hold sums.
#include "vector_tile.hpp"

#include <immintrin.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using Vector = __m256;
  static constexpr size_t rows = 6;

  static Vector load(const float* from) { return _mm256_loadu_ps(from); }
  static Vector splat(float value) { return _mm256_set1_ps(value); }
  static Vector multiply_add(Vector a, Vector b, Vector sum) { return _mm256_fmadd_ps(a, b, sum); }
  static void store(float* to, Vector value) { _mm256_storeu_ps(to, value); }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
