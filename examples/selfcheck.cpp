// Uses each kernel family through the library, checks the result, and prints the backend that was picked.
#include "conv/reference.hpp"
#include "minimath.hpp"
#include "qgemm/reference.hpp"
#include "sgemm/reference.hpp"
#include "spconv/reference.hpp"

namespace {

using buildprobe::Buffer;
using buildprobe::Sum;
using buildprobe::Tester;

template <typename Problem>
void run(Tester& tester, const char* family, const Problem& problem) {
  tester.begin("%s", family);
  const char* backend = minimath::run(problem);
  if (backend == nullptr)
    tester.fail("no backend could run it");
  else
    printf("%s: %s\n", family, backend);
}

const size_t m = 37, n = 45, k = 70;

void check_sgemm(Tester& tester) {
  Buffer<float> a(tester, "a", m, k), b(tester, "b", k, n), c(tester, "c", m, n);
  Buffer<Sum> expected(tester, "expected", m, n);
  a.fill_random();
  b.fill_random();
  const kernels::Sgemm problem = {m, n, k, a.input(), k, b.input(), n, c.output(), n, 0};
  run(tester, "sgemm", problem);
  kernels::reference(problem, expected.data());
  c.expect_close(expected);
}

void check_qgemm(Tester& tester) {
  Buffer<uint8_t> a(tester, "a", m, k), c(tester, "c", m, n), expected(tester, "expected", m, n);
  Buffer<int8_t> b(tester, "b", k, n);
  Buffer<int32_t> bias(tester, "bias", n), sums(tester, "sums", m, n);
  a.fill_random();
  b.fill_random();
  bias.fill_either(-500, 700);
  const kernels::Qgemm problem = {m,          n, k,       a.input(), k,  b.input(), n,  bias.input(),
                                  c.output(), n, nullptr, 1 << 30,   39, 128,       100};
  run(tester, "qgemm", problem);
  kernels::reference(problem, sums.data(), expected.data());
  c.expect_equal(expected);
}

void check_conv(Tester& tester) {
  const size_t inputs = 3, outputs = 10, height = 7, width = 41;
  Buffer<float> input(tester, "input", inputs * height * width), weights(tester, "weights", outputs * inputs * 9);
  Buffer<float> bias(tester, "bias", outputs), output(tester, "output", outputs, height * width);
  Buffer<Sum> expected(tester, "expected", outputs, height * width);
  input.fill_random();
  weights.fill_random();
  bias.fill_random();
  const kernels::Conv problem = {inputs,        outputs,         height,       width,
                                 input.input(), weights.input(), bias.input(), output.output()};
  run(tester, "conv", problem);
  kernels::reference(problem, expected.data());
  output.expect_close(expected);
}

// A filter of width three over the active points 0, 1, 2, 5 and 6 of a line.
void check_sparse(Tester& tester) {
  const size_t sites = 5, offsets = 3, channels = 11;
  const uint32_t starts[] = {0, 3, 8, 11};
  const uint32_t from[] = {0, 1, 3, 0, 1, 2, 3, 4, 1, 2, 4};
  const uint32_t to[] = {1, 2, 4, 0, 1, 2, 3, 4, 0, 1, 3};
  const kernels::Rules rules = {sites, sites, offsets, starts, from, to};
  Buffer<float> input(tester, "input", sites, channels), weights(tester, "weights", offsets * channels * channels);
  Buffer<float> output(tester, "output", sites, channels), greatest(tester, "greatest", sites, channels);
  Buffer<Sum> expected(tester, "expected", sites, channels);
  input.fill_random();
  weights.fill_random();

  const kernels::SparseConv conv = {rules, channels, channels, input.input(), weights.input(), output.output(), 0};
  run(tester, "spconv", conv);
  kernels::reference(conv, expected.data());
  output.expect_close(expected);

  const kernels::SparsePool pool = {rules, channels, input.input(), output.output(), 0};
  run(tester, "max_pool", pool);
  kernels::reference(pool, greatest.data());
  output.expect_equal(greatest);
}

} // namespace

int main(int argc, char** argv) {
  Tester tester(argc, argv);
  check_sgemm(tester);
  check_qgemm(tester);
  check_conv(tester);
  check_sparse(tester);
  return tester.finish();
}
