// POWER's VSX.
#include "vector_tile.hpp"

#include <altivec.h>
// In strict ISO mode the header defines this as a macro.
#undef bool

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using Vector = __vector float;
  static constexpr size_t rows = 8;

  static Vector load(const float* from) { return vec_vsx_ld(0, from); }
  static Vector splat(float value) { return vec_splats(value); }
  static Vector multiply_add(Vector a, Vector b, Vector sum) { return vec_madd(a, b, sum); }
  static void store(float* to, Vector value) { vec_vsx_st(value, 0, to); }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
