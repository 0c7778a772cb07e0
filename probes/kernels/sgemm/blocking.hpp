// The loops around a register tile. A panel of b is copied once into a block that fits the first-level cache, and the
// rows of a stream past it. A backend supplies the tile:
//
//   struct Tile {
//     static constexpr size_t rows, columns;
//     // Writes, or with `add` adds to, rows x columns of c. Row r of a is a[r]; b is depth x columns, without gaps.
//     static void multiply(size_t depth, const float* const* a, const float* b, float* c, size_t stride, bool add);
//   };
#ifndef KERNELS_SGEMM_BLOCKING_HPP
#define KERNELS_SGEMM_BLOCKING_HPP

#include "sgemm.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

constexpr size_t panel_depth = 256;

template <typename T>
KERNEL_NOINLINE void copy_block(const T* from, size_t from_stride, size_t height, size_t width, T* to,
                                size_t to_stride) {
  for (size_t r = 0; r < height; ++r)
    memcpy(to + r * to_stride, from + r * from_stride, width * sizeof(T));
}

template <size_t Columns>
void pack_panel(const float* b, size_t stride, size_t depth, size_t width, float* panel) {
  if (width == Columns) {
    for (size_t p = 0; p < depth; ++p)
      memcpy(panel + p * Columns, b + p * stride, Columns * sizeof(float));
    return;
  }
  memset(panel, 0, depth * Columns * sizeof(float));
  copy_block(b, stride, depth, width, panel, Columns);
}

// A tile that hangs over the edge of c is computed aside, with the last row of a in place of the missing ones.
template <typename Tile>
KERNEL_NOINLINE void multiply_panel(const Sgemm& problem, size_t start, size_t depth, size_t column,
                                    const float* panel) {
  const size_t width = least(Tile::columns, problem.n - column);
  float aside[Tile::rows * Tile::columns] = {};
  for (size_t row = 0; row < problem.m; row += Tile::rows) {
    const size_t height = least(Tile::rows, problem.m - row);
    const float* a[Tile::rows];
    for (size_t r = 0; r < Tile::rows; ++r)
      a[r] = problem.a + (row + least(r, height - 1)) * problem.a_stride + start;
    float* c = problem.c + row * problem.c_stride + column;
    const bool whole = height == Tile::rows && width == Tile::columns;
    if (!whole && start > 0)
      copy_block(c, problem.c_stride, height, width, aside, Tile::columns);
    Tile::multiply(depth, a, panel, whole ? c : aside, whole ? problem.c_stride : +Tile::columns, start > 0);
    if (!whole)
      copy_block(aside, Tile::columns, height, width, c, problem.c_stride);
  }
}

template <typename Tile>
Status multiply_in_tiles(const Sgemm& problem) {
  alignas(64) float panel[panel_depth * Tile::columns];
  // With k = 0 one empty pass writes the zeros.
  for (size_t start = 0; start == 0 || start < problem.k; start += panel_depth) {
    const size_t depth = least(panel_depth, problem.k - start);
    for (size_t column = 0; column < problem.n; column += Tile::columns) {
      pack_panel<Tile::columns>(problem.b + start * problem.b_stride + column, problem.b_stride, depth,
                                least(Tile::columns, problem.n - column), panel);
      multiply_panel<Tile>(problem, start, depth, column, panel);
    }
  }
  return Status::Done;
}

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
