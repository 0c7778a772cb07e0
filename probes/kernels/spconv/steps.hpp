// The steps of the CPU backends, each over a range, so that threads can share them out. Products are made by ranges of
// pairs and scattered by ranges of output sites. Each site is thus summed in one order, on any number of threads.
#ifndef KERNELS_SPCONV_STEPS_HPP
#define KERNELS_SPCONV_STEPS_HPP

#include "spconv.hpp"

#include <float.h>

namespace kernels {
namespace KERNEL_BACKEND {

// Pairs that are gathered and multiplied together.
constexpr size_t batch = 4;

// products = gathered * weights, for `count` rows of the batch.
inline void multiply(const SparseConv& problem, const float* gathered, const float* weights, size_t count,
                     float* products) {
  constexpr size_t lanes = 8;
  const size_t inputs = problem.inputs, outputs = problem.outputs;
  size_t o = 0;
  for (; o + lanes <= outputs; o += lanes) {
    float sums[batch][lanes] = {};
    for (size_t i = 0; i < inputs; ++i) {
      KERNEL_UNROLL
      for (size_t r = 0; r < batch; ++r) {
        KERNEL_LANES
        for (size_t j = 0; j < lanes; ++j)
          sums[r][j] += gathered[r * inputs + i] * weights[i * outputs + o + j];
      }
    }
    for (size_t r = 0; r < count; ++r)
      memcpy(products + r * outputs + o, sums[r], sizeof sums[r]);
  }
  for (; o < outputs; ++o)
    for (size_t r = 0; r < count; ++r) {
      float sum = 0;
      for (size_t i = 0; i < inputs; ++i)
        sum += gathered[r * inputs + i] * weights[i * outputs + o];
      products[r * outputs + o] = sum;
    }
}

// Writes the rows of `products` for the pairs from `first` up to `last`. `gathered` has room for a batch of inputs.
inline void gather_and_multiply(const SparseConv& problem, size_t first, size_t last, float* gathered,
                                float* products) {
  const Rules& rules = problem.rules;
  size_t offset = 0;
  for (size_t pair = first, count = 0; pair < last; pair += count) {
    while (rules.starts[offset + 1] <= pair)
      ++offset;
    count = least(batch, least(last, rules.starts[offset + 1]) - pair);
    for (size_t r = 0; r < count; ++r)
      memcpy(gathered + r * problem.inputs, problem.input + rules.from[pair + r] * problem.inputs,
             problem.inputs * sizeof(float));
    multiply(problem, gathered, problem.weights + offset * problem.inputs * problem.outputs, count,
             products + pair * problem.outputs);
  }
}

// Writes the output sites from `first` up to `last`.
inline void scatter(const SparseConv& problem, size_t first, size_t last, const float* products) {
  const Rules& rules = problem.rules;
  const size_t outputs = problem.outputs;
  for (size_t i = first * outputs; i < last * outputs; ++i)
    problem.output[i] = 0;
  for (size_t pair = 0; pair < rules.starts[rules.offsets]; ++pair) {
    const size_t site = rules.to[pair];
    if (site >= first && site < last)
      for (size_t o = 0; o < outputs; ++o)
        problem.output[site * outputs + o] += products[pair * outputs + o];
  }
}

// Writes the output sites from `first` up to `last`.
inline void pool(const SparsePool& problem, size_t first, size_t last) {
  const Rules& rules = problem.rules;
  const size_t channels = problem.channels;
  for (size_t i = first * channels; i < last * channels; ++i)
    problem.output[i] = -FLT_MAX;
  for (size_t pair = 0; pair < rules.starts[rules.offsets]; ++pair) {
    const size_t site = rules.to[pair];
    if (site < first || site >= last)
      continue;
    const float* from = problem.input + rules.from[pair] * channels;
    float* to = problem.output + site * channels;
    for (size_t c = 0; c < channels; ++c)
      to[c] = from[c] > to[c] ? from[c] : to[c];
  }
}

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
