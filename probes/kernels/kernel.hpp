// What the kernel families share.
//
// Each backend defines its family's functions in kernels::KERNEL_BACKEND. A probe links one backend and leaves the
// macro alone, so that one compiled check serves them all. A library that links several gives each file another name,
// such as -DKERNEL_BACKEND=avx2. Inline helpers live in that namespace too: otherwise the linker could pick an AVX2
// copy of one for a caller that must run anywhere.
#ifndef KERNELS_KERNEL_HPP
#define KERNELS_KERNEL_HPP

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef KERNEL_BACKEND
#define KERNEL_BACKEND backend
#endif

// Accumulators stay in registers only if the loops over them are unrolled, which GCC does not do at -O2 unasked.
// KERNEL_LANES marks the loop to vectorise in plain C++; at -O3 GCC would unroll it, and pick a worse one.
#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__) && !defined(__CUDACC__)
#define KERNEL_UNROLL _Pragma("GCC unroll 16")
#define KERNEL_LANES _Pragma("GCC unroll 2")
#else
#define KERNEL_UNROLL
#define KERNEL_LANES
#endif

// For a routine that gains nothing from inlining. At -O3 GCC would copy it along with the loop that calls it.
#ifdef __GNUC__
#define KERNEL_NOINLINE __attribute__((noinline))
#else
#define KERNEL_NOINLINE
#endif

namespace kernels {

// How a call ended. After NoDevice or Failed the output is undefined.
enum class Status { Done, DoneOnThreads, NoDevice, Failed };

namespace KERNEL_BACKEND {

inline size_t least(size_t a, size_t b) { return a < b ? a : b; }
inline size_t round_up(size_t count, size_t step) { return (count + step - 1) / step * step; }

// Zeroed working memory on a cache line; data() is null if there was none.
template <typename T>
class Workspace {
public:
  explicit Workspace(size_t count) : block_(calloc(count + 64, sizeof(T))) {}
  ~Workspace() { free(block_); }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  T* data() const {
    const size_t skip = (64 - reinterpret_cast<uintptr_t>(block_) % 64) / sizeof(T);
    return block_ == nullptr ? nullptr : static_cast<T*>(block_) + skip;
  }

private:
  void* block_;
};

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
