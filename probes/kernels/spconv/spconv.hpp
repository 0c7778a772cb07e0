// Sparse convolution and max pooling, over the active sites of a grid such as a point cloud's.
#ifndef KERNELS_SPCONV_HPP
#define KERNELS_SPCONV_HPP

#include "../kernel.hpp"

namespace kernels {

// Which input site reaches which output site through each offset of the filter. The pairs of offset f are those from
// starts[f] up to starts[f + 1], with starts[0] = 0; among them, no output site appears twice.
struct Rules {
  size_t input_sites, output_sites, offsets;
  const uint32_t* starts;
  const uint32_t* from;
  const uint32_t* to;
};

// Each pair adds input[from] * weights[offset] to output[to], which starts at zero.
struct SparseConv {
  Rules rules;
  size_t inputs, outputs; // Channels.
  const float* input;     // input_sites x inputs
  const float* weights;   // offsets x inputs x outputs
  float* output;          // output_sites x outputs
  int threads;            // For backends that use threads; 0 leaves the number to the runtime.
};

// Each pair raises output[to], which starts at -FLT_MAX, to input[from].
struct SparsePool {
  Rules rules;
  size_t channels;
  const float* input; // input_sites x channels
  float* output;      // output_sites x channels
  int threads;
};

namespace KERNEL_BACKEND {
Status spconv(const SparseConv& problem);
Status max_pool(const SparsePool& problem);
} // namespace KERNEL_BACKEND

} // namespace kernels

#endif
