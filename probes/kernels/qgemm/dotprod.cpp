// Arm's dot-product extension. SDOT needs both sides signed, so a is moved down by 128.
#include "vector_tile.hpp"

#include <arm_neon.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using A = int8_t;
  using B = int8_t;
  using Sums = int32x4_t;
  static constexpr int a_offset = 128;
  static constexpr size_t rows = 8, group = 4;

  static int8x16_t load(const B* from) { return vld1q_s8(from); }
  static int8x16_t splat(const A* from) { return vreinterpretq_s8_s32(vdupq_n_s32(load_group(from))); }
  static Sums multiply_add(int8x16_t a, int8x16_t b, Sums sums) { return vdotq_s32(sums, a, b); }
  static void store(int32_t* to, Sums sums) { vst1q_s32(to, sums); }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
