// What the checks of the families share. Only a check's main file includes it.
#ifndef KERNELS_CHECK_HPP
#define KERNELS_CHECK_HPP

#include "kernel.hpp"

#include <buildprobe/tester.hpp>

// ThreadSanitizer cannot see the synchronisation inside an OpenMP runtime, and would call every parallel region a race.
#if defined(__SANITIZE_THREAD__)
#define KERNEL_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define KERNEL_THREAD_SANITIZER
#endif
#endif
#ifdef KERNEL_THREAD_SANITIZER
extern "C" const char* __tsan_default_options();
extern "C" __attribute__((used, visibility("default"), no_sanitize("thread"))) const char* __tsan_default_options() {
  return "report_bugs=0:atexit_sleep_ms=0";
}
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
