#include "../check.hpp"
#include "reference.hpp"

namespace {

using buildprobe::Buffer;
using buildprobe::Tester;
using kernels::KERNEL_BACKEND::conv;

struct Shape {
  unsigned inputs, outputs, height, width;
};

// Empty in each dimension, all border, whole tiles, one more and one less, and many channels.
const Shape shapes[] = {{0, 0, 0, 0},  {0, 3, 2, 5},  {2, 0, 2, 5},   {2, 3, 0, 5},  {2, 3, 2, 0},  {1, 1, 1, 1},
                        {3, 2, 1, 67}, {3, 2, 19, 1}, {2, 16, 3, 64}, {3, 7, 4, 31}, {3, 9, 4, 33}, {37, 5, 3, 9}};
const Shape benchmark_shape = {32, 32, 32, 32};

BUILDPROBE_OUT_OF_LINE void check(Tester& tester, Shape shape) {
  tester.begin("conv inputs=%u outputs=%u height=%u width=%u", shape.inputs, shape.outputs, shape.height, shape.width);
  const unsigned pixels = shape.height * shape.width;
  Buffer<float> input(tester, "input", shape.inputs, pixels);
  Buffer<float> weights(tester, "weights", shape.outputs * shape.inputs, 9);
  Buffer<float> bias(tester, "bias", shape.outputs);
  Buffer<float> output(tester, "output", shape.outputs, pixels);
  Buffer<buildprobe::Sum> expected(tester, "expected", shape.outputs, pixels);
  input.fill_random();
  weights.fill_random();
  bias.fill_random();
  const kernels::Conv problem = {shape.inputs,  shape.outputs,   shape.height, shape.width,
                                 input.input(), weights.input(), bias.input(), output.output()};
  kernels::reference(problem, expected.data());
  kernels::expect_done(tester, conv(problem));
  output.expect_close(expected);
  if (tester.benchmarking())
    tester.report_speed(18 * shape.inputs * shape.outputs * pixels, "GFLOP/s", [&] { conv(problem); });
}

} // namespace

int main(int argc, char** argv) {
  Tester tester(argc, argv);
  if (tester.benchmarking()) {
    check(tester, benchmark_shape);
    return 0;
  }
  for (const Shape& shape : shapes)
    check(tester, shape);
  buildprobe::Random& random = tester.random();
  for (int i = 0; i < 8; ++i)
    check(tester, {1 + random.below(6), 1 + random.below(18), 1 + random.below(6), 1 + random.below(70)});
  return tester.finish();
}
