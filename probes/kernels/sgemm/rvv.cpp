// The RISC-V vector extension, at any vector length, in groups of four registers.
#include "blocking.hpp"

#include <riscv_vector.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

void store(float* to, vfloat32m4_t sum, size_t lanes, bool add) {
  if (add)
    sum = __riscv_vfadd_vv_f32m4(sum, __riscv_vle32_v_f32m4(to, lanes), lanes);
  __riscv_vse32_v_f32m4(to, sum, lanes);
}

struct Tile {
  static constexpr size_t rows = 6, columns = 32;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    for (size_t j = 0, lanes = 0; j < columns; j += lanes) {
      lanes = __riscv_vsetvl_e32m4(columns - j);
      vfloat32m4_t s0 = __riscv_vfmv_v_f_f32m4(0.0f, lanes), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0;
      for (size_t p = 0; p < depth; ++p) {
        const vfloat32m4_t row = __riscv_vle32_v_f32m4(b + p * columns + j, lanes);
        s0 = __riscv_vfmacc_vf_f32m4(s0, a[0][p], row, lanes);
        s1 = __riscv_vfmacc_vf_f32m4(s1, a[1][p], row, lanes);
        s2 = __riscv_vfmacc_vf_f32m4(s2, a[2][p], row, lanes);
        s3 = __riscv_vfmacc_vf_f32m4(s3, a[3][p], row, lanes);
        s4 = __riscv_vfmacc_vf_f32m4(s4, a[4][p], row, lanes);
        s5 = __riscv_vfmacc_vf_f32m4(s5, a[5][p], row, lanes);
      }
      store(c + j, s0, lanes, add);
      store(c + stride + j, s1, lanes, add);
      store(c + 2 * stride + j, s2, lanes, add);
      store(c + 3 * stride + j, s3, lanes, add);
      store(c + 4 * stride + j, s4, lanes, add);
      store(c + 5 * stride + j, s5, lanes, add);
    }
  }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
