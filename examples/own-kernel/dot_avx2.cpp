#include "dot.hpp"

#include <immintrin.h>

float dot_avx2(const float* x, const float* y, size_t count) {
  __m256 sums = _mm256_setzero_ps();
  size_t i = 0;
  for (; i + 8 <= count; i += 8)
    sums = _mm256_fmadd_ps(_mm256_loadu_ps(x + i), _mm256_loadu_ps(y + i), sums);
  float lanes[8];
  _mm256_storeu_ps(lanes, sums);
  float sum = 0;
  for (const float lane : lanes)
    sum += lane;
  for (; i < count; ++i)
    sum += x[i] * y[i];
  return sum;
}
