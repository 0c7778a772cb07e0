// The first vector enhancements of IBM Z (z14), which brought single precision. The built-in function is used
// because <vecintrin.h> needs -mzvector, which changes the language.
#include "vector_tile.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  typedef float Vector __attribute__((vector_size(16)));
  static constexpr size_t rows = 8;

  static Vector load(const float* from) {
    Vector value;
    memcpy(&value, from, sizeof value);
    return value;
  }
  static Vector splat(float value) { return Vector{value, value, value, value}; }
  static Vector multiply_add(Vector a, Vector b, Vector sum) { return __builtin_s390_vfmasb(a, b, sum); }
  static void store(float* to, Vector value) { memcpy(to, &value, sizeof value); }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
