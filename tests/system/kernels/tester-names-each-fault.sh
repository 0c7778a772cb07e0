#!/bin/bash -e
# The tester names each kind of fault, even when it is built with fast math.
. "$(dirname "$0")/../prelude.bash"
quick
needs clang++-19

# Doubles a 3 x 5 matrix, with the fault that its argument names.
write kernel.cpp <<'EOF'
#include <string.h>
void twice(const char* fault, const float* x, float* y, int stride, int threads) {
  static int calls;
  const auto is = [&](const char* name) { return strcmp(fault, name) == 0; };
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < (is("unwritten") && row == 2 ? 4 : 5); ++column)
      y[row * stride + column] = 2 * x[row * 5 + column];
  if (is("imprecise")) y[stride + 2] *= 1.00001f;
  if (is("infinite")) y[1] = __builtin_inff();
  if (is("before")) y[-1] = 0;
  if (is("gap")) y[5] = y[5] + 0 * x[0];
  if (is("after")) y[3 * stride + 20] = 0;
  if (is("overread")) y[0] += 0 * x[15];
  if (is("input") && threads == 7 && ++calls == 8) const_cast<float*>(x)[7] = 5;
  if (is("crash")) *static_cast<volatile int*>(nullptr) = 0;
  if (is("many-threads") && threads == 7) y[0] = 9;
  if (is("seldom") && threads > 1 && ++calls % 20 == 0) y[0] = 9;
  if (is("changing") && threads > 1) y[0] = static_cast<float>(9 + ++calls);
}
EOF
write check.cpp <<'EOF'
#include <buildprobe/tester.hpp>
void twice(const char* fault, const float* x, float* y, int stride, int threads);
int main(int argc, char** argv) {
  buildprobe::Tester tester(argc, argv);
  if (strcmp(argv[1], "no-case") == 0) return tester.finish();
  tester.begin("twice %dx%d", 3, 5);
  buildprobe::Buffer<float> x(tester, "x", 3, 5), y(tester, "y", 3, 5, 2);
  buildprobe::Buffer<buildprobe::Sum> sums(tester, "sums", 3, 5);
  buildprobe::Buffer<double> doubles(tester, "doubles", 3, 5);
  x.fill_random();
  const float* input = x.input();
  int next = 0;
  sums.fill_with([&] { buildprobe::Sum sum = {}; sum.add(input[next++], 2.0f); return sum; });
  doubles.fill_with([&] { return 2.0 * static_cast<double>(input[next++ - 15]) + 0.25; });
  tester.on_threads([&](int threads) {
    twice(argv[1], input, y.output(), 7, threads);
    y.expect_close(sums);
  });
  y.expect_near(doubles, strcmp(argv[1], "tolerance") == 0 ? 0.24 : 0.26);
  return tester.finish();
}
EOF
g++ -c kernel.cpp

# usage: names FAULT MESSAGE_PATTERN
names() {
  exits '[1-9]*' ./check "$1"
  matches "$stderr" "$2"
}

for compiler in 'g++ -std=c++11' 'clang++-19 -std=c++23'; do
  $compiler -O2 -ffast-math -fno-exceptions -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror \
    -I"$SOURCE_DIR/probes/include" check.cpp kernel.o -o check
  exits 0 ./check none
  prints '1 case right'

  exits 1 ./check imprecise --seed 2
  cp "$stderr" with-seed-2
  exits 1 ./check imprecise --seed 3
  test "$(cat with-seed-2)" != "$(cat "$stderr")"

  names imprecise 'twice 3x5 threads=1: y[1][2] is *, expected * within *'
  names unwritten '*y[2][4] is *nan*it looks unwritten*'
  names infinite '*y[0][1] is inf, expected *'
  names before '*y was written out of bounds, at offset -1;*'
  names gap '*y was written out of bounds, at offset 5;*'
  names after '*y was written out of bounds, at offset 41;*'
  names overread '*y[0][0] is *nan*'
  names input '*the input x was changed at offset 7*'
  names crash 'during twice 3x5*'
  names many-threads 'twice 3x5 threads=7: y[0][0] is 9, *'
  names seldom 'unstable: *'
  names changing 'unstable: twice 3x5 threads=3: *'
  names tolerance '*within 0.24*'
  names no-case 'the check ran no case*'
done
