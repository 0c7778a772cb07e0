// CUDA: one launch for each offset, with a thread for each pair and output channel. No output site appears twice within
// an offset, so no atomics are needed and the order of each sum is fixed.
#include "../cuda.hpp"
#include "spconv.hpp"

#include <float.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Pairs {
  DeviceMatrix<uint32_t> from, to;

  Pairs(Device& device, const Rules& rules)
      : from(device, 1, rules.starts[rules.offsets]), to(device, 1, rules.starts[rules.offsets]) {
    from.upload(rules.from, rules.starts[rules.offsets]);
    to.upload(rules.to, rules.starts[rules.offsets]);
  }
};

__global__ void fill(float* output, size_t count, float value) {
  if (thread_index() < count)
    output[thread_index()] = value;
}

__global__ void add_products(size_t count, const uint32_t* from, const uint32_t* to, size_t inputs, size_t outputs,
                             const float* input, const float* weights, float* output) {
  if (thread_index() >= count)
    return;
  const size_t pair = thread_index() / outputs, channel = thread_index() % outputs;
  float sum = 0;
  for (size_t i = 0; i < inputs; ++i)
    sum += input[from[pair] * inputs + i] * weights[i * outputs + channel];
  output[to[pair] * outputs + channel] += sum;
}

__global__ void keep_greater(size_t count, const uint32_t* from, const uint32_t* to, size_t channels,
                             const float* input, float* output) {
  if (thread_index() >= count)
    return;
  const size_t pair = thread_index() / channels, channel = thread_index() % channels;
  const float candidate = input[from[pair] * channels + channel];
  float& greatest = output[to[pair] * channels + channel];
  greatest = candidate > greatest ? candidate : greatest;
}

} // namespace

Status spconv(const SparseConv& problem) {
  const Rules& rules = problem.rules;
  const size_t inputs = problem.inputs, outputs = problem.outputs;
  Device device(kernels_can_run());
  const Pairs pairs(device, rules);
  DeviceMatrix<float> input(device, rules.input_sites, inputs), weights(device, rules.offsets * inputs, outputs);
  DeviceMatrix<float> output(device, rules.output_sites, outputs);
  input.upload(problem.input, inputs);
  weights.upload(problem.weights, outputs);
  if (device.ok() && rules.output_sites * outputs > 0)
    fill<<<blocks_for(rules.output_sites * outputs), threads_per_block>>>(output.data(), rules.output_sites * outputs,
                                                                          0.0f);
  for (size_t offset = 0; offset < rules.offsets && device.ok(); ++offset) {
    const size_t first = rules.starts[offset], count = (rules.starts[offset + 1] - first) * outputs;
    if (count > 0)
      add_products<<<blocks_for(count), threads_per_block>>>(count, pairs.from.data() + first, pairs.to.data() + first,
                                                             inputs, outputs, input.data(),
                                                             weights.data() + offset * inputs * outputs, output.data());
  }
  output.download(problem.output, outputs);
  return device.status();
}

Status max_pool(const SparsePool& problem) {
  const Rules& rules = problem.rules;
  const size_t channels = problem.channels;
  Device device(kernels_can_run());
  const Pairs pairs(device, rules);
  DeviceMatrix<float> input(device, rules.input_sites, channels), output(device, rules.output_sites, channels);
  input.upload(problem.input, channels);
  if (device.ok() && rules.output_sites * channels > 0)
    fill<<<blocks_for(rules.output_sites * channels), threads_per_block>>>(output.data(), rules.output_sites * channels,
                                                                           -FLT_MAX);
  for (size_t offset = 0; offset < rules.offsets && device.ok(); ++offset) {
    const size_t first = rules.starts[offset], count = (rules.starts[offset + 1] - first) * channels;
    if (count > 0)
      keep_greater<<<blocks_for(count), threads_per_block>>>(count, pairs.from.data() + first, pairs.to.data() + first,
                                                             channels, input.data(), output.data());
  }
  output.download(problem.output, channels);
  return device.status();
}

} // namespace KERNEL_BACKEND
} // namespace kernels
