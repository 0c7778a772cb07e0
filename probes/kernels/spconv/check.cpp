#include "../check.hpp"
#include "reference.hpp"

namespace {

using buildprobe::Buffer;
using buildprobe::Tester;
using kernels::KERNEL_BACKEND::max_pool;
using kernels::KERNEL_BACKEND::spconv;

struct Shape {
  unsigned input_sites, output_sites, offsets;
  unsigned density; // How many output sites in a hundred have a neighbour at each offset.
  unsigned inputs, outputs;
};

// Empty in each dimension, without pairs, with offsets that have none, dense, and with one input for every output.
const Shape shapes[] = {{0, 0, 0, 0, 0, 0},      {5, 0, 27, 50, 3, 4}, {5, 7, 0, 50, 3, 4},     {5, 7, 27, 0, 3, 4},
                        {5, 7, 9, 50, 0, 4},     {5, 7, 9, 50, 3, 0},  {1, 1, 1, 100, 1, 1},    {40, 9, 27, 8, 5, 7},
                        {16, 16, 8, 100, 8, 16}, {1, 33, 9, 60, 7, 9}, {57, 43, 27, 30, 13, 19}};
// Long enough for threads to overlap.
const Shape threaded_shape = {150, 131, 27, 25, 32, 24};
const Shape benchmark_shape = {2000, 2000, 27, 25, 32, 32};

enum class Mode { Once, OnThreads, Benchmark };

void draw_rules(buildprobe::Random& random, Shape shape, uint32_t* starts, uint32_t* from, uint32_t* to) {
  uint32_t pairs = 0;
  for (unsigned offset = 0; offset < shape.offsets; ++offset) {
    starts[offset] = pairs;
    // Starting anywhere keeps the pairs out of order.
    const uint32_t turn = random.below(shape.output_sites);
    for (unsigned site = 0; site < shape.output_sites; ++site)
      if (random.below(100) < shape.density) {
        from[pairs] = random.below(shape.input_sites);
        to[pairs++] = (site + turn) % shape.output_sites;
      }
  }
  starts[shape.offsets] = pairs;
}

// Returns whether the backend uses threads.
BUILDPROBE_OUT_OF_LINE bool check(Tester& tester, Shape shape, Mode mode) {
  tester.begin("spconv sites=%u->%u offsets=%u channels=%u->%u", shape.input_sites, shape.output_sites, shape.offsets,
               shape.inputs, shape.outputs);
  Buffer<uint32_t> starts(tester, "starts", shape.offsets + 1);
  Buffer<uint32_t> from(tester, "from", shape.offsets * shape.output_sites), to(tester, "to", from.columns());
  Buffer<float> input(tester, "input", shape.input_sites, shape.inputs);
  Buffer<float> weights(tester, "weights", shape.offsets * shape.inputs, shape.outputs);
  Buffer<float> output(tester, "output", shape.output_sites, shape.outputs);
  Buffer<buildprobe::Sum> expected(tester, "expected", shape.output_sites, shape.outputs);
  Buffer<float> pooled(tester, "pooled", shape.output_sites, shape.inputs);
  Buffer<float> expected_pooled(tester, "expected pooled", shape.output_sites, shape.inputs);
  draw_rules(tester.random(), shape, starts.data(), from.data(), to.data());
  input.fill_random();
  weights.fill_random();

  const kernels::Rules rules = {shape.input_sites, shape.output_sites, shape.offsets,
                                starts.input(),    from.input(),       to.input()};
  kernels::SparseConv convolution = {rules, shape.inputs, shape.outputs, input.input(), weights.input(), nullptr, 0};
  kernels::SparsePool pooling = {rules, shape.inputs, convolution.input, nullptr, 0};
  kernels::reference(convolution, expected.data());
  kernels::reference(pooling, expected_pooled.data());

  bool threaded = false;
  const auto run_and_compare = [&](int threads) {
    convolution.output = output.output();
    pooling.output = pooled.output();
    convolution.threads = pooling.threads = threads;
    threaded = kernels::expect_done(tester, spconv(convolution));
    output.expect_close(expected);
    kernels::expect_done(tester, max_pool(pooling));
    pooled.expect_equal(expected_pooled);
  };
  if (mode == Mode::OnThreads)
    tester.on_threads(run_and_compare);
  else
    run_and_compare(mode == Mode::Once ? 3 : 0);
  if (mode == Mode::Benchmark)
    tester.report_speed(2 * rules.starts[shape.offsets] * shape.inputs * shape.outputs, "GFLOP/s",
                        [&] { spconv(convolution); });
  return threaded;
}

} // namespace

int main(int argc, char** argv) {
  Tester tester(argc, argv);
  if (tester.benchmarking()) {
    check(tester, benchmark_shape, Mode::Benchmark);
    return 0;
  }
  // Threads come first, because only repeated runs can tell an unstable result from a wrong one.
  if (check(tester, shapes[0], Mode::Once))
    check(tester, threaded_shape, Mode::OnThreads);
  for (const Shape& shape : shapes)
    check(tester, shape, Mode::Once);
  return tester.finish();
}
