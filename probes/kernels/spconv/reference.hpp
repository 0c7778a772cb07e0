#ifndef KERNELS_SPCONV_REFERENCE_HPP
#define KERNELS_SPCONV_REFERENCE_HPP

#include "spconv.hpp"

#include <buildprobe/tester.hpp>
#include <float.h>

namespace kernels {

// Writes the sums that the output should hold.
inline void reference(const SparseConv& problem, buildprobe::Sum* expected) {
  const Rules& rules = problem.rules;
  for (size_t i = 0; i < rules.output_sites * problem.outputs; ++i)
    expected[i] = buildprobe::Sum();
  for (size_t offset = 0; offset < rules.offsets; ++offset)
    for (size_t pair = rules.starts[offset]; pair < rules.starts[offset + 1]; ++pair)
      for (size_t o = 0; o < problem.outputs; ++o) {
        buildprobe::Sum sum = expected[rules.to[pair] * problem.outputs + o];
        for (size_t i = 0; i < problem.inputs; ++i)
          sum.add(problem.input[rules.from[pair] * problem.inputs + i],
                  problem.weights[(offset * problem.inputs + i) * problem.outputs + o]);
        expected[rules.to[pair] * problem.outputs + o] = sum;
      }
}

inline void reference(const SparsePool& problem, float* expected) {
  const Rules& rules = problem.rules;
  for (size_t c = 0; c < problem.channels; ++c) {
    for (size_t site = 0; site < rules.output_sites; ++site)
      expected[site * problem.channels + c] = -FLT_MAX;
    for (size_t pair = 0; pair < rules.starts[rules.offsets]; ++pair) {
      const float candidate = problem.input[rules.from[pair] * problem.channels + c];
      float& greatest = expected[rules.to[pair] * problem.channels + c];
      greatest = candidate > greatest ? candidate : greatest;
    }
  }
}

} // namespace kernels

#endif
