// NEON, in a tile that also fits the sixteen registers of 32-bit Arm.
#include "vector_tile.hpp"

#include "../neon.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using Vector = float32x4_t;
  static constexpr size_t rows = 6;

  static Vector load(const float* from) { return vld1q_f32(from); }
  static Vector splat(float value) { return vdupq_n_f32(value); }
  static Vector multiply_add(Vector a, Vector b, Vector sum) { return KERNEL_BACKEND::multiply_add(a, b, sum); }
  static void store(float* to, Vector value) { vst1q_f32(to, value); }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
