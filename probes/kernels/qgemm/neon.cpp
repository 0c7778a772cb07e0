// NEON: widening multiply-adds of 16-bit values.
#include "vector_tile.hpp"

#include <arm_neon.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using A = int16_t;
  using B = int16_t;
  using Sums = int32x4_t;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 6, group = 1;

  static int16x4_t load(const B* from) { return vld1_s16(from); }
  static int16x4_t splat(const A* from) { return vld1_dup_s16(from); }
  static Sums multiply_add(int16x4_t a, int16x4_t b, Sums sums) { return vmlal_s16(sums, a, b); }
  static void store(int32_t* to, Sums sums) { vst1q_s32(to, sums); }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
