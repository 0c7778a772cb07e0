#include "dot.hpp"

#include <buildprobe/tester.hpp>

int main(int argc, char** argv) {
  buildprobe::Tester tester(argc, argv);
  const unsigned counts[] = {0, 1, 7, 8, 9, 1000};
  for (const unsigned count : counts) {
    tester.begin("dot count=%u", count);
    buildprobe::Buffer<float> x(tester, "x", count), y(tester, "y", count), result(tester, "result", 1);
    buildprobe::Buffer<buildprobe::Sum> expected(tester, "expected", 1);
    x.fill_random();
    y.fill_random();
    const float *xs = x.input(), *ys = y.input();
    buildprobe::Sum sum = {};
    for (unsigned i = 0; i < count; ++i)
      sum.add(xs[i], ys[i]);
    expected.fill(sum);
    result.fill(dot_avx2(xs, ys, count));
    result.expect_close(expected);
    if (tester.benchmarking() && count == 1000)
      return tester.report_speed(2 * count, "GFLOP/s", [&] { dot_avx2(xs, ys, count); });
  }
  return tester.finish();
}
