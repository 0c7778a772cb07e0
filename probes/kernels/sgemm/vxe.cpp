// The first vector enhancements of IBM Z (z14), which brought single precision. The built-in function is used
// because <vecintrin.h> needs -mzvector, which changes the language.
#include "blocking.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

typedef float Vector __attribute__((vector_size(16)));

Vector splat(float value) { return Vector{value, value, value, value}; }
Vector load(const float* from) {
  Vector value;
  memcpy(&value, from, sizeof value);
  return value;
}
void store(float* to, Vector value) { memcpy(to, &value, sizeof value); }

struct Tile {
  static constexpr size_t rows = 8, columns = 8;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    Vector left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      left[r] = add ? load(c + r * stride) : splat(0.0f);
      right[r] = add ? load(c + r * stride + 4) : splat(0.0f);
    }
    for (size_t p = 0; p < depth; ++p, b += columns) {
      const Vector b_left = load(b), b_right = load(b + 4);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const Vector factor = splat(a[r][p]);
        left[r] = __builtin_s390_vfmasb(factor, b_left, left[r]);
        right[r] = __builtin_s390_vfmasb(factor, b_right, right[r]);
      }
    }
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      store(c + r * stride, left[r]);
      store(c + r * stride + 4, right[r]);
    }
  }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
