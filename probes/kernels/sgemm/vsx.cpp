// POWER's VSX.
#include "blocking.hpp"

#include <altivec.h>
// In strict ISO mode the header defines this as a macro.
#undef bool

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

using Vector = __vector float;

Vector load(const float* from) { return vec_vsx_ld(0, from); }
void store(float* to, Vector value) { vec_vsx_st(value, 0, to); }

struct Tile {
  static constexpr size_t rows = 8, columns = 8;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    Vector left[rows], right[rows];
    KERNEL_UNROLL
    for (size_t r = 0; r < rows; ++r) {
      left[r] = add ? load(c + r * stride) : vec_splats(0.0f);
      right[r] = add ? load(c + r * stride + 4) : vec_splats(0.0f);
    }
    for (size_t p = 0; p < depth; ++p, b += columns) {
      const Vector b_left = load(b), b_right = load(b + 4);
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r) {
        const Vector factor = vec_splats(a[r][p]);
        left[r] = vec_madd(factor, b_left, left[r]);
        right[r] = vec_madd(factor, b_right, right[r]);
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
