// What the OpenMP backends share.
#ifndef KERNELS_OPENMP_HPP
#define KERNELS_OPENMP_HPP

#ifndef _OPENMP
#error "OpenMP pragmas are ignored: the compiler does not define _OPENMP"
#endif

#include "kernel.hpp"

#include <omp.h>

namespace kernels {
namespace KERNEL_BACKEND {

// The size of the next team. While this lives, OMP_DYNAMIC cannot shrink a size that the caller asked for.
class Team {
public:
  explicit Team(int threads) : size_(threads > 0 ? threads : omp_get_max_threads()), was_dynamic_(omp_get_dynamic()) {
    if (threads > 0)
      omp_set_dynamic(0);
  }
  ~Team() { omp_set_dynamic(was_dynamic_); }
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  int size() const { return size_; }

private:
  int size_;
  int was_dynamic_;
};

// Where part `index` of `parts` starts among `count` items.
inline size_t share_start(size_t count, int index, int parts) {
  return count * static_cast<size_t>(index) / static_cast<size_t>(parts);
}

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
