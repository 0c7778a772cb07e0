#include "../check.hpp"
#include "reference.hpp"

namespace {

using buildprobe::Buffer;
using buildprobe::Tester;
using kernels::KERNEL_BACKEND::sgemm;

struct Shape {
  unsigned m, n, k, gap;
};

// Empty, smaller than any tile, whole tiles, one more and one less, and deeper than one and two panels.
const Shape shapes[] = {{0, 0, 0, 0},    {0, 5, 3, 1},    {5, 0, 3, 1},    {9, 35, 0, 2},   {1, 1, 1, 0},
                        {1, 67, 5, 0},   {29, 1, 7, 3},   {24, 64, 16, 0}, {23, 63, 15, 1}, {25, 65, 17, 5},
                        {8, 32, 256, 0}, {9, 33, 257, 1}, {13, 37, 515, 3}};
// Long enough for threads to overlap.
const Shape threaded_shape = {61, 47, 300, 1};
const Shape benchmark_shape = {256, 256, 256, 0};

enum class Mode { Once, OnThreads, Benchmark };

// Returns whether the backend uses threads.
BUILDPROBE_OUT_OF_LINE bool check(Tester& tester, Shape shape, Mode mode) {
  tester.begin("sgemm m=%u n=%u k=%u", shape.m, shape.n, shape.k);
  Buffer<float> a(tester, "a", shape.m, shape.k, shape.gap);
  Buffer<float> b(tester, "b", shape.k, shape.n, shape.gap);
  Buffer<float> c(tester, "c", shape.m, shape.n, shape.gap);
  Buffer<buildprobe::Sum> expected(tester, "expected", shape.m, shape.n);
  a.fill_random();
  b.fill_random();
  kernels::Sgemm problem = {shape.m,   shape.n,    shape.k,    a.input(),  a.stride(),
                            b.input(), b.stride(), c.output(), c.stride(), 0};
  kernels::reference(problem, expected.data());

  bool threaded = false;
  const auto run_and_compare = [&](int threads) {
    problem.c = c.output();
    problem.threads = threads;
    threaded = kernels::expect_done(tester, sgemm(problem));
    c.expect_close(expected);
  };
  if (mode == Mode::OnThreads)
    tester.on_threads(run_and_compare);
  else
    run_and_compare(mode == Mode::Once ? 3 : 0);
  if (mode == Mode::Benchmark)
    tester.report_speed(2 * shape.m * shape.n * shape.k, "GFLOP/s", [&] { sgemm(problem); });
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
  buildprobe::Random& random = tester.random();
  for (int i = 0; i < 8; ++i)
    check(tester, {1 + random.below(30), 1 + random.below(80), 1 + random.below(40), random.below(4)}, Mode::Once);
  return tester.finish();
}
