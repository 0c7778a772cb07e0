// One run of a check: its cases, its random numbers, its verdict and its speed.
#ifndef BUILDPROBE_TESTER_RUN_HPP
#define BUILDPROBE_TESTER_RUN_HPP

#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
// As in <windows.h>, which is slow to parse and full of macros.
extern "C" __declspec(dllimport) unsigned long long __stdcall GetTickCount64();
#else
#include <time.h>
#endif

#if defined(__GNUC__) || defined(__clang__)
#define BUILDPROBE_PRINTF __attribute__((format(printf, 2, 3)))
#else
#define BUILDPROBE_PRINTF
#endif

namespace buildprobe {

// The same numbers on every platform.
class Random {
public:
  explicit Random(uint32_t seed) : state_(seed * 2654435761u | 1u) {}

  uint32_t bits() {
    state_ ^= state_ >> 13;
    state_ ^= (state_ & 0x7fffu) << 17;
    state_ ^= state_ >> 5;
    return state_;
  }
  // In [0, limit).
  uint32_t below(uint32_t limit) { return static_cast<uint32_t>(uint64_t{bits()} * limit >> 32); }
  // In [-1, 1), and never subnormal, so that flushing those to zero changes nothing.
  float real() { return static_cast<float>(static_cast<int32_t>(bits() >> 8) - 0x800000) / 8388608.0f; }

private:
  uint32_t state_;
};

class Tester {
public:
  // Reads `--bench` and `--seed N`.
  Tester(int argc, char** argv) {
    for (int i = 1; i < argc; ++i) {
      if (strcmp(argv[i], "--bench") == 0)
        benchmarking_ = true;
      else if (strcmp(argv[i], "--seed") == 0 && i + 1 < argc)
        seed_ = static_cast<unsigned>(atoi(argv[++i]));
    }
    random_ = Random(seed_);
    signal(SIGSEGV, report_crash);
    signal(SIGILL, report_crash);
    signal(SIGFPE, report_crash);
#ifdef SIGBUS
    signal(SIGBUS, report_crash);
#endif
  }
  Tester(const Tester&) = delete;
  Tester& operator=(const Tester&) = delete;

  Random& random() { return random_; }

  // Starts a case. Its name, usually the shape, is part of any failure.
  BUILDPROBE_PRINTF void begin(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(case_name(), text_size, format, arguments);
    va_end(arguments);
    ++cases_;
  }

  // Reports a wrong result. Returns only inside on_threads(), which first finds out whether the failure is steady.
  BUILDPROBE_PRINTF void fail(const char* format, ...) {
    if (failure_[0] == '\0') {
      va_list arguments;
      va_start(arguments, format);
      vsnprintf(failure_, text_size, format, arguments);
      va_end(arguments);
    }
    if (!repeating_) {
      fprintf(stderr, "%s: %s (seed %u)\n", case_name(), failure_, seed_);
      exit(1);
    }
  }

  // Ends the check with "this machine cannot run it".
  [[noreturn]] static void cannot_run(const char* why) {
    fprintf(stderr, "%s\n", why);
    exit(77);
  }

  // Calls `run_and_compare(threads)` several times at each of several thread counts. A result that is wrong only
  // sometimes, or in another way each time, is reported as unstable.
  template <typename Function>
  void on_threads(Function run_and_compare, int repeats = 8) {
    // Counts that seldom divide the work evenly.
    static const int thread_counts[] = {1, 3, 4, 7};
    repeating_ = true;
    for (int threads : thread_counts) {
      failure_[0] = '\0';
      for (int run = 0; run < (threads == 1 ? 1 : repeats) && failure_[0] == '\0'; ++run) {
        run_and_compare(threads);
        if (failure_[0] != '\0')
          report_threaded_failure(run_and_compare, threads, run > 0);
      }
    }
    repeating_ = false;
  }

  // Whether the program was given `--bench`. Then call report_speed() in place of finish().
  bool benchmarking() const { return benchmarking_; }

  // Prints billions of `operations` a second, such as "81.5 GFLOP/s", for the fastest of many batches of calls.
  template <typename Function>
  int report_speed(double operations, const char* unit, Function call) {
#ifdef _WIN32
    const int64_t batch_ns = 50000000; // The clock ticks 64 times a second.
#else
    const int64_t batch_ns = 500000;
#endif
    const int64_t total_ns = 100000000;
    call();
    double best = 0;
    for (const int64_t start = nanoseconds(); nanoseconds() - start < total_ns;) {
      const int64_t batch_start = nanoseconds();
      int64_t elapsed = 0;
      int64_t calls = 0;
      // The clock is read ever more rarely, since it can cost more than a short kernel.
      for (; elapsed < batch_ns && calls < INT32_MAX; elapsed = nanoseconds() - batch_start + 1)
        for (const int64_t until = 2 * calls + 1; calls < until; ++calls)
          call();
      const double speed = operations * static_cast<double>(calls) / static_cast<double>(elapsed);
      best = speed > best ? speed : best;
    }
    printf("%.3f %s\n", best, unit);
    return 0;
  }

  // The exit status of a check that found nothing wrong. One that began no case has proved nothing, and fails.
  int finish() const {
    if (cases_ == 0) {
      fputs("the check ran no case\n", stderr);
      return 1;
    }
    printf("%u case%s right\n", cases_, cases_ == 1 ? "" : "s");
    return 0;
  }

private:
  static const size_t text_size = 256;

  static char* case_name() {
    static char name[text_size];
    return name;
  }

  static void report_crash(int number) {
    signal(number, SIG_DFL);
    fputs("during ", stderr);
    fputs(case_name(), stderr);
    fputs("\n", stderr);
    fflush(stderr);
#ifndef _WIN32 // There, returning repeats the fault and keeps its exception code.
    raise(number);
#endif
  }

  template <typename Function>
  [[noreturn]] void report_threaded_failure(Function& run_and_compare, int threads, bool unstable) {
    char first[text_size];
    memcpy(first, failure_, text_size);
    for (int run = 0; run < 100 && threads > 1 && !unstable; ++run) {
      failure_[0] = '\0';
      run_and_compare(threads);
      unstable = strcmp(first, failure_) != 0;
    }
    fprintf(stderr, "%s%s threads=%d: %s (seed %u)\n", unstable ? "unstable: " : "", case_name(), threads, first,
            seed_);
    exit(1);
  }

  static int64_t nanoseconds() {
#ifdef _WIN32
    return static_cast<int64_t>(GetTickCount64()) * 1000000;
#elif (defined(__unix__) || defined(__APPLE__)) && defined(CLOCK_MONOTONIC)
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return int64_t{now.tv_sec} * 1000000000 + now.tv_nsec;
#else
    return static_cast<int64_t>(clock()) * 1000000000 / CLOCKS_PER_SEC;
#endif
  }

  char failure_[text_size] = {};
  Random random_{1};
  unsigned seed_ = 1;
  unsigned cases_ = 0;
  bool benchmarking_ = false;
  bool repeating_ = false;
};

} // namespace buildprobe

#endif
