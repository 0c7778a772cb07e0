// The families' checks in one translation unit, for a program that holds several kernels.
//
// Define KERNEL_FAMILY_name for each family that is wanted. Its check is then compiled once, and calls its kernel
// through a pointer. KERNEL_CHECK_name(space) defines `int check_space(int argc, char** argv)`, which runs that check
// on the kernel that was compiled with -DKERNEL_BACKEND=space.
#ifndef KERNELS_BATCH_CHECKS_HPP
#define KERNELS_BATCH_CHECKS_HPP

// All that a check includes must have been read outside its namespace.
#include "../check.hpp"
#include "../conv/reference.hpp"
#include "../qgemm/reference.hpp"
#include "../sgemm/reference.hpp"
#include "../spconv/reference.hpp"

namespace kernels {
namespace chosen {
namespace {
#ifdef KERNEL_FAMILY_conv
decltype(&backend::conv) conv;
#endif
#ifdef KERNEL_FAMILY_qgemm
decltype(&backend::qgemm) qgemm;
#endif
#ifdef KERNEL_FAMILY_sgemm
decltype(&backend::sgemm) sgemm;
#endif
#ifdef KERNEL_FAMILY_spconv
decltype(&backend::spconv) spconv;
decltype(&backend::max_pool) max_pool;
#endif
} // namespace
} // namespace chosen
} // namespace kernels

#undef KERNEL_BACKEND
#define KERNEL_BACKEND chosen

namespace {
#ifdef KERNEL_FAMILY_conv
namespace conv_check {
#include "../conv/check.cpp"
}
#endif
#ifdef KERNEL_FAMILY_qgemm
namespace qgemm_check {
#include "../qgemm/check.cpp"
}
#endif
#ifdef KERNEL_FAMILY_sgemm
namespace sgemm_check {
#include "../sgemm/check.cpp"
}
#endif
#ifdef KERNEL_FAMILY_spconv
namespace spconv_check {
#include "../spconv/check.cpp"
}
#endif
} // namespace

#define KERNEL_DECLARE(space, function)                                                                                \
  namespace kernels {                                                                                                  \
  namespace space {                                                                                                    \
  decltype(backend::function) function;                                                                                \
  }                                                                                                                    \
  }

// `first` and `second` are the family's functions, or its only one twice.
#define KERNEL_RUN(space, family, first, second)                                                                       \
  static int check_##space(int argc, char** argv) {                                                                    \
    kernels::chosen::first = kernels::space::first;                                                                    \
    kernels::chosen::second = kernels::space::second;                                                                  \
    return family##_check::main(argc, argv);                                                                           \
  }

#define KERNEL_CHECK_conv(space) KERNEL_DECLARE(space, conv) KERNEL_RUN(space, conv, conv, conv)
#define KERNEL_CHECK_qgemm(space) KERNEL_DECLARE(space, qgemm) KERNEL_RUN(space, qgemm, qgemm, qgemm)
#define KERNEL_CHECK_sgemm(space) KERNEL_DECLARE(space, sgemm) KERNEL_RUN(space, sgemm, sgemm, sgemm)
#define KERNEL_CHECK_spconv(space)                                                                                     \
  KERNEL_DECLARE(space, spconv) KERNEL_DECLARE(space, max_pool) KERNEL_RUN(space, spconv, spconv, max_pool)

#endif
