// SVE, at any vector length. Its vectors cannot be elements of an array, so each sum has a name.
#include "blocking.hpp"

#include <arm_sve.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

void store(svbool_t active, float* to, svfloat32_t sum, bool add) {
  svst1_f32(active, to, add ? svadd_f32_x(active, sum, svld1_f32(active, to)) : sum);
}

struct Tile {
  static constexpr size_t rows = 8, columns = 32;

  static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add) {
    for (size_t j = 0; j < columns; j += svcntw()) {
      const svbool_t active = svwhilelt_b32_u64(j, columns);
      svfloat32_t s0 = svdup_n_f32(0.0f), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
      for (size_t p = 0; p < depth; ++p) {
        const svfloat32_t row = svld1_f32(active, b + p * columns + j);
        s0 = svmla_n_f32_x(active, s0, row, a[0][p]);
        s1 = svmla_n_f32_x(active, s1, row, a[1][p]);
        s2 = svmla_n_f32_x(active, s2, row, a[2][p]);
        s3 = svmla_n_f32_x(active, s3, row, a[3][p]);
        s4 = svmla_n_f32_x(active, s4, row, a[4][p]);
        s5 = svmla_n_f32_x(active, s5, row, a[5][p]);
        s6 = svmla_n_f32_x(active, s6, row, a[6][p]);
        s7 = svmla_n_f32_x(active, s7, row, a[7][p]);
      }
      store(active, c + j, s0, add);
      store(active, c + stride + j, s1, add);
      store(active, c + 2 * stride + j, s2, add);
      store(active, c + 3 * stride + j, s3, add);
      store(active, c + 4 * stride + j, s4, add);
      store(active, c + 5 * stride + j, s5, add);
      store(active, c + 6 * stride + j, s6, add);
      store(active, c + 7 * stride + j, s7, add);
    }
  }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
