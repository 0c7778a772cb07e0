// Each function lists its backends, best first. USE_X is defined where the build compiled backend x.
#include "cpu.hpp"
#include "minimath.hpp"

#define DECLARE_BACKEND(name)                                                                                          \
  namespace name {                                                                                                     \
  Status sgemm(const Sgemm&);                                                                                          \
  Status qgemm(const Qgemm&);                                                                                          \
  Status conv(const Conv&);                                                                                            \
  Status spconv(const SparseConv&);                                                                                    \
  Status max_pool(const SparsePool&);                                                                                  \
  }

namespace kernels {
DECLARE_BACKEND(scalar)
DECLARE_BACKEND(avx2)
DECLARE_BACKEND(avx512)
DECLARE_BACKEND(avx512_vnni)
DECLARE_BACKEND(neon)
DECLARE_BACKEND(dotprod)
DECLARE_BACKEND(i8mm)
DECLARE_BACKEND(sve)
DECLARE_BACKEND(rvv)
DECLARE_BACKEND(vsx)
DECLARE_BACKEND(vxe)
DECLARE_BACKEND(openmp)
DECLARE_BACKEND(cuda)
} // namespace kernels

namespace minimath {
namespace {

template <typename Problem>
struct Backend {
  const char* name;
  bool runs_here;
  kernels::Status (*kernel)(const Problem&);
};

// A backend that finds no GPU, or no memory, leaves the work to the next.
template <typename Problem, size_t Count>
const char* run_first(const Backend<Problem> (&backends)[Count], const Problem& problem) {
  for (const Backend<Problem>& backend : backends) {
    if (!backend.runs_here)
      continue;
    const kernels::Status status = backend.kernel(problem);
    if (status == kernels::Status::Done || status == kernels::Status::DoneOnThreads)
      return backend.name;
  }
  return nullptr;
}

} // namespace

const char* run(const kernels::Sgemm& problem) {
  static const Backend<kernels::Sgemm> backends[] = {
#ifdef USE_CUDA
      {"cuda", true, kernels::cuda::sgemm},
#endif
#ifdef USE_AVX512
      {"avx512", this_cpu().avx512, kernels::avx512::sgemm},
#endif
#ifdef USE_AVX2
      {"avx2", this_cpu().avx2, kernels::avx2::sgemm},
#endif
#ifdef USE_SVE
      {"sve", this_cpu().sve, kernels::sve::sgemm},
#endif
#ifdef USE_NEON
      {"neon", this_cpu().neon, kernels::neon::sgemm},
#endif
#ifdef USE_RVV
      {"rvv", this_cpu().rvv, kernels::rvv::sgemm},
#endif
#ifdef USE_VSX
      {"vsx", this_cpu().vsx, kernels::vsx::sgemm},
#endif
#ifdef USE_VXE
      {"vxe", this_cpu().vxe, kernels::vxe::sgemm},
#endif
#ifdef USE_OPENMP
      {"openmp", true, kernels::openmp::sgemm},
#endif
      {"scalar", true, kernels::scalar::sgemm},
  };
  return run_first(backends, problem);
}

const char* run(const kernels::Qgemm& problem) {
  static const Backend<kernels::Qgemm> backends[] = {
#ifdef USE_AVX512_VNNI
      {"avx512_vnni", this_cpu().avx512_vnni, kernels::avx512_vnni::qgemm},
#endif
#ifdef USE_AVX512
      {"avx512", this_cpu().avx512, kernels::avx512::qgemm},
#endif
#ifdef USE_AVX2
      {"avx2", this_cpu().avx2, kernels::avx2::qgemm},
#endif
#ifdef USE_I8MM
      {"i8mm", this_cpu().i8mm, kernels::i8mm::qgemm},
#endif
#ifdef USE_DOTPROD
      {"dotprod", this_cpu().dotprod, kernels::dotprod::qgemm},
#endif
#ifdef USE_NEON
      {"neon", this_cpu().neon, kernels::neon::qgemm},
#endif
      {"scalar", true, kernels::scalar::qgemm},
  };
  return run_first(backends, problem);
}

const char* run(const kernels::Conv& problem) {
  static const Backend<kernels::Conv> backends[] = {
#ifdef USE_AVX512
      {"avx512", this_cpu().avx512, kernels::avx512::conv},
#endif
#ifdef USE_AVX2
      {"avx2", this_cpu().avx2, kernels::avx2::conv},
#endif
#ifdef USE_NEON
      {"neon", this_cpu().neon, kernels::neon::conv},
#endif
      {"scalar", true, kernels::scalar::conv},
  };
  return run_first(backends, problem);
}

const char* run(const kernels::SparseConv& problem) {
  static const Backend<kernels::SparseConv> backends[] = {
#ifdef USE_CUDA
      {"cuda", true, kernels::cuda::spconv},
#endif
#ifdef USE_OPENMP
      {"openmp", true, kernels::openmp::spconv},
#endif
      {"scalar", true, kernels::scalar::spconv},
  };
  return run_first(backends, problem);
}

const char* run(const kernels::SparsePool& problem) {
  static const Backend<kernels::SparsePool> backends[] = {
#ifdef USE_CUDA
      {"cuda", true, kernels::cuda::max_pool},
#endif
#ifdef USE_OPENMP
      {"openmp", true, kernels::openmp::max_pool},
#endif
      {"scalar", true, kernels::scalar::max_pool},
  };
  return run_first(backends, problem);
}

} // namespace minimath
