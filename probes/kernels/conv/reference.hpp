#ifndef KERNELS_CONV_REFERENCE_HPP
#define KERNELS_CONV_REFERENCE_HPP

#include "conv.hpp"

#include <buildprobe/tester.hpp>

namespace kernels {

inline buildprobe::Sum reference_pixel(const Conv& problem, size_t output, size_t y, size_t x) {
  buildprobe::Sum sum = {};
  sum.add(problem.bias[output], 1.0f);
  for (size_t input = 0; input < problem.inputs; ++input)
    for (size_t tap = 0; tap < 9; ++tap) {
      // Counted from the border, so the image starts at 1.
      const size_t row = y + tap / 3, column = x + tap % 3;
      if (row >= 1 && row <= problem.height && column >= 1 && column <= problem.width)
        sum.add(problem.weights[(output * problem.inputs + input) * 9 + tap],
                problem.input[(input * problem.height + row - 1) * problem.width + column - 1]);
    }
  return sum;
}

// Writes the sums that the output should hold.
inline void reference(const Conv& problem, buildprobe::Sum* expected) {
  for (size_t output = 0; output < problem.outputs; ++output)
    for (size_t y = 0; y < problem.height; ++y)
      for (size_t x = 0; x < problem.width; ++x)
        *expected++ = reference_pixel(problem, output, y, x);
}

} // namespace kernels

#endif
