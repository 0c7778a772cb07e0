// What the checks of the families share. Only a check's main file includes it.
#ifndef KERNELS_CHECK_HPP
#define KERNELS_CHECK_HPP

#include "kernel.hpp"

#include <buildprobe/tester.hpp>

// Two sanitizers would blame a kernel for its OpenMP runtime: one cannot see the runtime's synchronisation and calls
// every parallel region a race, and the other finds the leaks of LLVM's runtime.
#if defined(__GNUC__) && !defined(_WIN32)
#define KERNEL_SANITIZER_HOOK extern "C" __attribute__((used, visibility("default"), no_sanitize_thread))
extern "C" const char* __tsan_default_options();
extern "C" int __lsan_is_turned_off();
KERNEL_SANITIZER_HOOK const char* __tsan_default_options() { return "report_bugs=0:atexit_sleep_ms=0"; }
KERNEL_SANITIZER_HOOK int __lsan_is_turned_off() { return 1; }
#endif

namespace kernels {

// Ends the check unless the kernel did its work. Returns whether it used threads.
inline bool expect_done(buildprobe::Tester& tester, Status status) {
  if (status == Status::NoDevice)
    buildprobe::Tester::cannot_run("no GPU here can run this kernel");
  if (status == Status::Failed)
    tester.fail("the kernel reported a failure");
  return status == Status::DoneOnThreads;
}

} // namespace kernels

#endif
