// Packing and requantisation around a register tile. Dot-product instructions take a few neighbours along k at once,
// so both matrices are packed in steps of `group` such neighbours, padded with zeros. A backend supplies the tile:
//
//   struct Tile {
//     using A, B;                      // The types of the packed elements.
//     static constexpr int a_offset;   // Subtracted from a, for instructions that need it signed.
//     static constexpr size_t rows, columns, group;
//     // Writes rows x columns sums. a is steps x rows x group, and b is steps x columns x group.
//     static void multiply(size_t steps, const A* a, const B* b, int32_t* sums);
//   };
#ifndef KERNELS_QGEMM_BLOCKING_HPP
#define KERNELS_QGEMM_BLOCKING_HPP

#include "qgemm.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

// The four bytes at `group`, to be broadcast.
inline int32_t load_group(const void* group) {
  int32_t bytes;
  memcpy(&bytes, group, sizeof bytes);
  return bytes;
}

template <typename Tile>
KERNEL_NOINLINE void pack_a(const Qgemm& problem, size_t depth, typename Tile::A* packed) {
  const size_t k = problem.k;
  for (size_t i = 0; i < problem.m; ++i) {
    const uint8_t* from = problem.a + i * problem.a_stride;
    typename Tile::A* to = packed + (i - i % Tile::rows) * depth + i % Tile::rows * Tile::group;
    size_t p = 0;
    for (; p + Tile::group <= k; p += Tile::group, to += Tile::rows * Tile::group) {
      typename Tile::A step[Tile::group];
      for (size_t g = 0; g < Tile::group; ++g)
        step[g] = static_cast<typename Tile::A>(from[p + g] - Tile::a_offset);
      memcpy(to, step, sizeof step);
    }
    for (size_t g = 0; g < k % Tile::group; ++g)
      to[g] = static_cast<typename Tile::A>(from[p + g] - Tile::a_offset);
  }
}

// Also finds what to add to each column's sums: its bias, and the part of a's zero point that packing left out.
// Columns beyond `width` are taken as zeros, so that the inner loops have a fixed length.
template <typename Tile>
KERNEL_NOINLINE void pack_b(const Qgemm& problem, size_t column, size_t width, typename Tile::B* packed,
                            int32_t* corrections) {
  int32_t totals[Tile::columns] = {};
  for (size_t p = 0; p < problem.k; p += Tile::group, packed += Tile::group * Tile::columns) {
    int8_t from[Tile::group][Tile::columns] = {};
    for (size_t g = 0; g < least(Tile::group, problem.k - p); ++g)
      memcpy(from[g], problem.b + (p + g) * problem.b_stride + column, width);
    KERNEL_LANES
    for (size_t j = 0; j < Tile::columns; ++j)
      for (size_t g = 0; g < Tile::group; ++g) {
        packed[j * Tile::group + g] = from[g][j];
        totals[j] += from[g][j];
      }
  }
  int32_t bias[Tile::columns] = {};
  memcpy(bias, problem.bias + column, width * sizeof(int32_t));
  const int32_t left_out = Tile::a_offset - problem.a_zero;
  for (size_t j = 0; j < Tile::columns; ++j)
    corrections[j] = bias[j] + left_out * totals[j];
}

// Finishes `width` sums of one row, out of a tile's Columns.
template <size_t Columns>
KERNEL_NOINLINE void requantise(const Qgemm& problem, size_t row, size_t column, size_t width, const int32_t* products,
                                const int32_t* corrections) {
  const int64_t half = int64_t{1} << (problem.shift - 1);
  int32_t sums[Columns];
  uint8_t bytes[Columns];
  for (size_t j = 0; j < Columns; ++j) {
    sums[j] = products[j] + corrections[j];
    const int64_t scaled = ((int64_t{sums[j]} * problem.multiplier + half) >> problem.shift) + problem.c_zero;
    const int64_t positive = scaled < 0 ? 0 : scaled;
    bytes[j] = static_cast<uint8_t>(positive > 255 ? 255 : positive);
  }
  memcpy(problem.c + row * problem.c_stride + column, bytes, width);
  if (problem.sums != nullptr)
    memcpy(problem.sums + row * problem.n + column, sums, width * sizeof(int32_t));
}

template <typename Tile>
Status multiply_in_tiles(const Qgemm& problem) {
  const size_t depth = round_up(problem.k, Tile::group);
  const Workspace<typename Tile::A> a(round_up(problem.m, Tile::rows) * depth);
  const Workspace<typename Tile::B> b(Tile::columns * depth);
  if (a.data() == nullptr || b.data() == nullptr)
    return Status::Failed;
  pack_a<Tile>(problem, depth, a.data());
  for (size_t column = 0; column < problem.n; column += Tile::columns) {
    const size_t width = least(Tile::columns, problem.n - column);
    int32_t corrections[Tile::columns] = {};
    pack_b<Tile>(problem, column, width, b.data(), corrections);
    for (size_t row = 0; row < problem.m; row += Tile::rows) {
      alignas(64) int32_t products[Tile::rows * Tile::columns];
      Tile::multiply(depth / Tile::group, a.data() + row * depth, b.data(), products);
      for (size_t r = 0; r < Tile::rows && row + r < problem.m; ++r)
        requantise<Tile::columns>(problem, row + r, column, width, products + r * Tile::columns, corrections);
    }
  }
  return Status::Done;
}

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
