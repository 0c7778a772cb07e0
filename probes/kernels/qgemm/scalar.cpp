#include "blocking.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  using A = int16_t;
  using B = int16_t;
  static constexpr int a_offset = 0;
  static constexpr size_t rows = 4, columns = 8, group = 1;

  static void multiply(size_t steps, const A* a, const B* b, int32_t* sums) {
    int32_t totals[rows][columns] = {};
    for (const A* end = a + steps * rows; a != end; a += rows, b += columns) {
      KERNEL_UNROLL
      for (size_t r = 0; r < rows; ++r)
        for (size_t j = 0; j < columns; ++j)
          totals[r][j] += a[r] * b[j];
    }
    memcpy(sums, totals, sizeof totals);
  }
};

} // namespace

Status qgemm(const Qgemm& problem) { return multiply_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
