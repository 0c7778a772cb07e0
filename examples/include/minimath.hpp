// The four kernel families behind one front, which uses the best backend that was built and that this machine can run.
#ifndef MINIMATH_HPP
#define MINIMATH_HPP

#include "conv/conv.hpp"
#include "qgemm/qgemm.hpp"
#include "sgemm/sgemm.hpp"
#include "spconv/spconv.hpp"

namespace minimath {

// Each returns the name of the backend that did the work, or null if none could.
const char* run(const kernels::Sgemm& problem);
const char* run(const kernels::Qgemm& problem);
const char* run(const kernels::Conv& problem);
const char* run(const kernels::SparseConv& problem);
const char* run(const kernels::SparsePool& problem);

} // namespace minimath

#endif
