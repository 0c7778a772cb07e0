#include "blocking.hpp"

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Tile {
  static constexpr size_t outputs = 4, pixels = 8;

  static void convolve(const Window& window, const float* const* weights, float* sums) {
    float totals[outputs][pixels] = {};
    for (size_t index = 0; index < window.lines; ++index) {
      const float* line = window.line(index);
      KERNEL_UNROLL
      for (size_t o = 0; o < outputs; ++o) {
        const float* taps = weights[o] + index * 3;
        KERNEL_LANES
        for (size_t j = 0; j < pixels; ++j)
          totals[o][j] += taps[0] * line[j] + taps[1] * line[j + 1] + taps[2] * line[j + 2];
      }
    }
    memcpy(sums, totals, sizeof totals);
  }
};

} // namespace

Status conv(const Conv& problem) { return convolve_in_tiles<Tile>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
