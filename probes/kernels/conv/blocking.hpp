// Direct convolution around a register tile: a few output channels by a run of pixels in one row. The input is first
// copied inside a border of zeros, wide enough that no tile needs a test. A backend supplies the tile:
//
//   struct Tile {
//     static constexpr size_t outputs, pixels;
//     // Writes outputs x pixels sums. weights[o] is the filter of output o.
//     static void convolve(const Window& window, const float* const* weights, float* sums);
//   };
#ifndef KERNELS_CONV_BLOCKING_HPP
#define KERNELS_CONV_BLOCKING_HPP

#include "conv.hpp"

namespace kernels {
namespace KERNEL_BACKEND {

// The padded input as one tile sees it. Its three rows in each channel are `lines`, in the order of the weights.
struct Window {
  const float* corner;
  size_t lines, row_stride, channel_stride;

  const float* line(size_t index) const { return corner + index / 3 * channel_stride + index % 3 * row_stride; }
};

template <typename Tile>
void convolve_channels(const Conv& problem, Window window, size_t first_output) {
  const size_t count = least(Tile::outputs, problem.outputs - first_output);
  const float* padded = window.corner;
  const float* weights[Tile::outputs];
  // The last filter stands in for those past the end.
  for (size_t o = 0; o < Tile::outputs; ++o)
    weights[o] = problem.weights + (first_output + least(o, count - 1)) * problem.inputs * 9;
  for (size_t y = 0; y < problem.height; ++y)
    for (size_t x = 0; x < problem.width; x += Tile::pixels) {
      alignas(64) float sums[Tile::outputs * Tile::pixels];
      window.corner = padded + y * window.row_stride + x;
      Tile::convolve(window, weights, sums);
      for (size_t o = 0; o < count; ++o) {
        float* run = sums + o * Tile::pixels;
        const float bias = problem.bias[first_output + o];
        for (size_t j = 0; j < Tile::pixels; ++j)
          run[j] += bias;
        memcpy(problem.output + ((first_output + o) * problem.height + y) * problem.width + x, run,
               least(Tile::pixels, problem.width - x) * sizeof(float));
      }
    }
}

template <typename Tile>
Status convolve_in_tiles(const Conv& problem) {
  const size_t row_stride = round_up(problem.width, Tile::pixels) + 2;
  const size_t channel_stride = (problem.height + 2) * row_stride;
  // One channel is spare, so that the window has a place even without inputs.
  const Workspace<float> workspace((problem.inputs + 1) * channel_stride);
  float* padded = workspace.data();
  if (padded == nullptr)
    return Status::Failed;
  for (size_t i = 0; i < problem.inputs; ++i)
    for (size_t y = 0; y < problem.height && problem.width > 0; ++y)
      memcpy(padded + i * channel_stride + (y + 1) * row_stride + 1,
             problem.input + (i * problem.height + y) * problem.width, problem.width * sizeof(float));
  const Window window = {padded, problem.inputs * 3, row_stride, channel_stride};
  for (size_t output = 0; output < problem.outputs; output += Tile::outputs)
    convolve_channels<Tile>(problem, window, output);
  return Status::Done;
}

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
