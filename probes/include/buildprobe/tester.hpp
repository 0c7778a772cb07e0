// The tester of every built-in kernel, and of yours. A check is a main() that names a case, fills buffers, calls the
// kernel and compares its output with a reference:
//
//   buildprobe::Tester tester(argc, argv);
//   tester.begin("n=%u", n);
//   buildprobe::Buffer<float> x(tester, "x", n), y(tester, "y", n);
//   buildprobe::Buffer<buildprobe::Sum> expected(tester, "expected", n);
//   x.fill_random();
//   reference(x.input(), expected.data(), n);
//   kernel(x.input(), y.output(), n);
//   y.expect_close(expected);
//   return tester.finish();
//
// The first failure ends the program with status 1. Include this header only in files that are built without the
// kernel's flags. It needs C++11 and the C library, and keeps its judgement under -ffast-math.
#ifndef BUILDPROBE_TESTER_HPP
#define BUILDPROBE_TESTER_HPP

#include "tester/buffer.hpp"
#include "tester/run.hpp"

#endif
