#include "../check.hpp"
#include "reference.hpp"

namespace {

using buildprobe::Buffer;
using buildprobe::Tester;
using kernels::KERNEL_BACKEND::qgemm;

struct Shape {
  unsigned m, n, k, gap;
};

// Empty, smaller than any tile, whole tiles and groups, one more and one less, and deep.
const Shape shapes[] = {{0, 0, 0, 0},  {0, 5, 3, 1},    {5, 0, 3, 1},    {9, 35, 0, 2},   {1, 1, 1, 0},   {1, 67, 5, 0},
                        {29, 1, 7, 3}, {24, 64, 16, 0}, {23, 63, 15, 1}, {25, 65, 17, 5}, {9, 33, 515, 3}};
const Shape extreme_shape = {9, 35, 66, 1};
const Shape deepest_shape = {1, 3, 16384, 0};
const Shape benchmark_shape = {256, 256, 256, 0};

// The values of a and b. All but the first overflow a 16-bit sum of two products.
enum class Values { Random, Extremes, MostPositive, MostNegative };
const char* const value_names[] = {"random", "extreme", "most positive", "most negative"};

BUILDPROBE_OUT_OF_LINE void check(Tester& tester, Shape shape, Values values) {
  tester.begin("qgemm m=%u n=%u k=%u, %s values", shape.m, shape.n, shape.k, value_names[static_cast<int>(values)]);
  Buffer<uint8_t> a(tester, "a", shape.m, shape.k, shape.gap);
  Buffer<int8_t> b(tester, "b", shape.k, shape.n, shape.gap);
  Buffer<int32_t> bias(tester, "bias", shape.n);
  Buffer<uint8_t> c(tester, "c", shape.m, shape.n, shape.gap), expected_c(tester, "expected c", shape.m, shape.n);
  Buffer<int32_t> sums(tester, "sums", shape.m, shape.n), expected_sums(tester, "expected sums", shape.m, shape.n);
  buildprobe::Random& random = tester.random();
  if (values == Values::Random) {
    a.fill_random();
    b.fill_random();
  } else {
    a.fill_either(values == Values::Extremes ? 0 : 255, 255);
    b.fill_either(values == Values::MostPositive ? 127 : -128, values == Values::MostNegative ? -128 : 127);
  }
  bias.fill_with([&] { return static_cast<int32_t>(random.below(20001)) - 10000; });

  // A scale of about 1/400 clamps some results at each end and leaves most between. One of exactly 1/256 makes halves.
  const int32_t multiplier = (1 << 30) + (random.below(3) == 0 ? 0 : static_cast<int32_t>(random.below(1u << 30)));
  const auto a_zero = static_cast<uint8_t>(values == Values::Random ? random.below(256) : 0);
  kernels::Qgemm problem = {shape.m,
                            shape.n,
                            shape.k,
                            a.input(),
                            a.stride(),
                            b.input(),
                            b.stride(),
                            bias.input(),
                            c.output(),
                            c.stride(),
                            sums.output(),
                            multiplier,
                            multiplier == 1 << 30 ? 38 : 39,
                            a_zero,
                            static_cast<uint8_t>(random.below(256))};
  kernels::reference(problem, expected_sums.data(), expected_c.data());
  kernels::expect_done(tester, qgemm(problem));
  sums.expect_equal(expected_sums);
  c.expect_equal(expected_c);

  problem.sums = nullptr;
  problem.c = c.output();
  kernels::expect_done(tester, qgemm(problem));
  c.expect_equal(expected_c);
  if (tester.benchmarking())
    tester.report_speed(2 * shape.m * shape.n * shape.k, "GOP/s", [&] { qgemm(problem); });
}

} // namespace

int main(int argc, char** argv) {
  Tester tester(argc, argv);
  if (tester.benchmarking()) {
    check(tester, benchmark_shape, Values::Random);
    return 0;
  }
  for (const Shape& shape : shapes)
    check(tester, shape, Values::Random);
  check(tester, extreme_shape, Values::Extremes);
  check(tester, extreme_shape, Values::MostPositive);
  check(tester, extreme_shape, Values::MostNegative);
  check(tester, deepest_shape, Values::MostNegative);
  buildprobe::Random& random = tester.random();
  for (int i = 0; i < 8; ++i)
    check(tester, {1 + random.below(30), 1 + random.below(80), 1 + random.below(40), random.below(4)}, Values::Random);
  return tester.finish();
}
