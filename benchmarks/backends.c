/* Ten small SIMD kernels for run.sh, each checked against plain C. The macro USE_name chooses one. */
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>

enum { size = 1024 };
static uint8_t bytes[size];
static int8_t weights[size];

#if defined(USE_sse4_2)

static uint32_t reference(void) {
  uint32_t crc = 0;
  for (int i = 0; i < size; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++)
      crc = crc >> 1 ^ (crc & 1) * 0x82f63b78u;
  }
  return crc;
}

static uint32_t kernel(void) {
  uint32_t crc = 0;
  for (int i = 0; i < size; i++)
    crc = _mm_crc32_u8(crc, bytes[i]);
  return crc;
}

#else

static uint32_t reference(void) {
  int32_t sum = 0;
  for (int i = 0; i < size; i++)
    sum += bytes[i] * weights[i];
  return (uint32_t)sum;
}

#define LOAD_32(from) _mm_loadu_si32(from)
#define LOAD_64(from) _mm_loadl_epi64((const __m128i*)(from))
#define LOAD_128(from) _mm_loadu_si128((const __m128i*)(from))
#define LOAD_256(from) _mm256_loadu_si256((const __m256i*)(from))

/* PRODUCTS gives the products of the next STEP pairs, as 32-bit sums. */
#if defined(USE_sse2)
#define STEP 8
#define PRODUCTS(a, b)                                                                                                 \
  _mm_madd_epi16(_mm_unpacklo_epi8(LOAD_64(a), _mm_setzero_si128()),                                                   \
                 _mm_srai_epi16(_mm_unpacklo_epi8(LOAD_64(b), LOAD_64(b)), 8))
#elif defined(USE_ssse3)
#define STEP 16
#define PRODUCTS(a, b) _mm_madd_epi16(_mm_maddubs_epi16(LOAD_128(a), LOAD_128(b)), _mm_set1_epi16(1))
#elif defined(USE_sse4_1)
#define STEP 4
#define PRODUCTS(a, b) _mm_mullo_epi32(_mm_cvtepu8_epi32(LOAD_32(a)), _mm_cvtepi8_epi32(LOAD_32(b)))
#elif defined(USE_avx) || defined(USE_fma)
#define STEP 8
#define FLOATS(widen, from) _mm256_cvtepi32_ps(_mm256_set_m128i(widen(LOAD_32((from) + 4)), widen(LOAD_32(from))))
#ifdef USE_fma
#define MULTIPLY(x, y) _mm256_fmadd_ps(x, y, _mm256_setzero_ps())
#else
#define MULTIPLY(x, y) _mm256_mul_ps(x, y)
#endif
#define PRODUCTS(a, b) _mm256_cvtps_epi32(MULTIPLY(FLOATS(_mm_cvtepu8_epi32, a), FLOATS(_mm_cvtepi8_epi32, b)))
#elif defined(USE_avx2)
#define STEP 32
#define PRODUCTS(a, b) _mm256_madd_epi16(_mm256_maddubs_epi16(LOAD_256(a), LOAD_256(b)), _mm256_set1_epi16(1))
#elif defined(USE_avx512f)
#define STEP 16
#define PRODUCTS(a, b) _mm512_mullo_epi32(_mm512_cvtepu8_epi32(LOAD_128(a)), _mm512_cvtepi8_epi32(LOAD_128(b)))
#elif defined(USE_avx512bw)
#define STEP 32
#define PRODUCTS(a, b) _mm512_madd_epi16(_mm512_cvtepu8_epi16(LOAD_256(a)), _mm512_cvtepi8_epi16(LOAD_256(b)))
#elif defined(USE_avx512_vnni)
#define STEP 64
#define PRODUCTS(a, b) _mm512_dpbusd_epi32(_mm512_setzero_si512(), _mm512_loadu_si512(a), _mm512_loadu_si512(b))
#endif

static uint32_t kernel(void) {
  int32_t sum = 0;
  for (int i = 0; i < size; i += STEP) {
    union {
      __typeof__(PRODUCTS(bytes, weights)) vector;
      int32_t lanes[16];
    } products = {PRODUCTS(bytes + i, weights + i)};
    for (size_t lane = 0; lane < sizeof products.vector / sizeof(int32_t); lane++)
      sum += products.lanes[lane];
  }
  return (uint32_t)sum;
}

#endif

int main(int count, char** arguments) {
  /* The compiler cannot know the data, and no sum of two products overflows 16 bits. */
  for (int i = 0; i < size; i++) {
    bytes[i] = (uint8_t)(i * 37 + count);
    weights[i] = (int8_t)((i * 11 + count) % 101 - 50);
  }
  if (kernel() == reference())
    return 0;
  fprintf(stderr, "%s: wrong result\n", arguments[0]);
  return 1;
}
