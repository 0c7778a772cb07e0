// The 3x3 convolution of neural networks.
#ifndef KERNELS_CONV_HPP
#define KERNELS_CONV_HPP

#include "../kernel.hpp"

namespace kernels {

// Stride 1, with a border of zeros, so that the output has the size of the input. Arrays may have any alignment.
struct Conv {
  size_t inputs, outputs; // Channels.
  size_t height, width;
  const float* input;   // inputs x height x width
  const float* weights; // outputs x inputs x 3 x 3
  const float* bias;    // outputs
  float* output;        // outputs x height x width
};

namespace KERNEL_BACKEND {
Status conv(const Conv& problem);
}

} // namespace kernels

#endif
