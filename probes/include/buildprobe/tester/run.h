// One run of a check: its cases, its random numbers, its verdict and its speed. Both C99 and C++11.
#ifndef BUILDPROBE_TESTER_RUN_H
#define BUILDPROBE_TESTER_RUN_H

// A check is built with the user's warnings, and no code can satisfy those of both languages.
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC system_header
#endif

#ifndef __wasm__ // A trap there ends the program, and raises no signal.
#include <signal.h>
#endif
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
// As in <windows.h>, which is slow to parse and full of macros.
#ifdef __cplusplus
extern "C"
#endif
    __declspec(dllimport) unsigned long long __stdcall GetTickCount64(void);
#else
#include <time.h>
#endif

#ifdef __cplusplus
#define BUILDPROBE_FUNCTION inline
#else
#define BUILDPROBE_FUNCTION static inline
#endif

#if defined(__GNUC__) || defined(__clang__)
#define BUILDPROBE_PRINTF __attribute__((format(printf, 2, 3)))
#define BUILDPROBE_NORETURN __attribute__((noreturn))
#define BUILDPROBE_OUT_OF_LINE __attribute__((noinline))
#elif defined(_MSC_VER)
#define BUILDPROBE_PRINTF
#define BUILDPROBE_NORETURN __declspec(noreturn)
#define BUILDPROBE_OUT_OF_LINE
#else
#define BUILDPROBE_PRINTF
#define BUILDPROBE_NORETURN
#define BUILDPROBE_OUT_OF_LINE
#endif

// The same numbers on every platform.
typedef struct {
  uint32_t state;
} buildprobe_random;

BUILDPROBE_FUNCTION void buildprobe_random_seed(buildprobe_random* numbers, uint32_t seed) {
  numbers->state = seed * 2654435761u | 1u;
}

BUILDPROBE_FUNCTION uint32_t buildprobe_random_bits(buildprobe_random* numbers) {
  numbers->state ^= numbers->state >> 13;
  numbers->state ^= (numbers->state & 0x7fffu) << 17;
  numbers->state ^= numbers->state >> 5;
  return numbers->state;
}

// In [0, limit).
BUILDPROBE_FUNCTION uint32_t buildprobe_random_below(buildprobe_random* numbers, uint32_t limit) {
  return (uint32_t)((uint64_t)buildprobe_random_bits(numbers) * limit >> 32);
}

// In [-1, 1), and never subnormal, so that flushing those to zero changes nothing.
BUILDPROBE_FUNCTION float buildprobe_random_real(buildprobe_random* numbers) {
  return (float)((int32_t)(buildprobe_random_bits(numbers) >> 8) - 0x800000) / 8388608.0f;
}

// Enough bits for an integer of `size` bytes.
BUILDPROBE_FUNCTION uint64_t buildprobe_random_integer(buildprobe_random* numbers, size_t size) {
  const uint64_t high = size > 4 ? buildprobe_random_bits(numbers) : 0;
  return high << 32 | buildprobe_random_bits(numbers);
}

enum { BUILDPROBE_TEXT_SIZE = 256 };

typedef struct {
  buildprobe_random random;
  int benchmarking; // The program was given `--bench`, and should report its speed in place of finishing.
  unsigned seed, cases;
  int repeating;
  char* case_name;
  char failure[BUILDPROBE_TEXT_SIZE];
} buildprobe_tester;

// Outside the tester, where the handler of a signal can find it.
BUILDPROBE_FUNCTION char* buildprobe_case_name(void) {
  static char name[BUILDPROBE_TEXT_SIZE];
  return name;
}

#ifndef __wasm__
BUILDPROBE_FUNCTION void buildprobe_report_crash(int number) {
  signal(number, SIG_DFL);
  fputs("during ", stderr);
  fputs(buildprobe_case_name(), stderr);
  fputs("\n", stderr);
  fflush(stderr);
#ifndef _WIN32 // There, returning repeats the fault and keeps its exception code.
  raise(number);
#endif
}
#endif

// Reads `--bench` and `--seed N`.
BUILDPROBE_FUNCTION void buildprobe_start(buildprobe_tester* tester, int argc, char** argv) {
  memset(tester, 0, sizeof *tester);
  tester->seed = 1;
  tester->case_name = buildprobe_case_name();
  for (int i = 1; i < argc; ++i) {
    if (strcmp(argv[i], "--bench") == 0)
      tester->benchmarking = 1;
    else if (strcmp(argv[i], "--seed") == 0 && i + 1 < argc)
      tester->seed = (unsigned)atoi(argv[++i]);
  }
  buildprobe_random_seed(&tester->random, tester->seed);
#ifndef __wasm__
  signal(SIGSEGV, buildprobe_report_crash);
  signal(SIGILL, buildprobe_report_crash);
  signal(SIGFPE, buildprobe_report_crash);
#ifdef SIGBUS
  signal(SIGBUS, buildprobe_report_crash);
#endif
#endif
}

BUILDPROBE_FUNCTION void buildprobe_vbegin(buildprobe_tester* tester, const char* format, va_list arguments) {
  vsnprintf(tester->case_name, BUILDPROBE_TEXT_SIZE, format, arguments);
  ++tester->cases;
}

// Starts a case. Its name, usually the shape, is part of any failure.
BUILDPROBE_PRINTF BUILDPROBE_FUNCTION void buildprobe_begin(buildprobe_tester* tester, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buildprobe_vbegin(tester, format, arguments);
  va_end(arguments);
}

BUILDPROBE_FUNCTION void buildprobe_vfail(buildprobe_tester* tester, const char* format, va_list arguments) {
  if (tester->failure[0] == '\0')
    vsnprintf(tester->failure, BUILDPROBE_TEXT_SIZE, format, arguments);
  if (!tester->repeating) {
    fprintf(stderr, "%s: %s (seed %u)\n", tester->case_name, tester->failure, tester->seed);
    exit(1);
  }
}

// Reports a wrong result. Returns only inside buildprobe_on_threads(), which first finds out whether it is steady.
BUILDPROBE_PRINTF BUILDPROBE_FUNCTION void buildprobe_fail(buildprobe_tester* tester, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  buildprobe_vfail(tester, format, arguments);
  va_end(arguments);
}

// Ends the check with "this machine cannot run it".
BUILDPROBE_NORETURN BUILDPROBE_FUNCTION void buildprobe_cannot_run(const char* why) {
  fprintf(stderr, "%s\n", why);
  exit(77);
}

typedef void buildprobe_threaded_run(void* context, int threads);

BUILDPROBE_NORETURN BUILDPROBE_FUNCTION void
buildprobe_report_threaded_failure(buildprobe_tester* tester, buildprobe_threaded_run* run_and_compare, void* context,
                                   int threads, int unstable) {
  char first[BUILDPROBE_TEXT_SIZE];
  memcpy(first, tester->failure, sizeof first);
  for (int run = 0; run < 100 && threads > 1 && !unstable; ++run) {
    tester->failure[0] = '\0';
    run_and_compare(context, threads);
    unstable = strcmp(first, tester->failure) != 0;
  }
  fprintf(stderr, "%s%s threads=%d: %s (seed %u)\n", unstable ? "unstable: " : "", tester->case_name, threads, first,
          tester->seed);
  exit(1);
}

// Calls `run_and_compare(context, threads)` `repeats` times at each of several thread counts. A result that is wrong
// only sometimes, or in another way each time, is reported as unstable.
BUILDPROBE_FUNCTION void buildprobe_on_threads(buildprobe_tester* tester, buildprobe_threaded_run* run_and_compare,
                                               void* context, int repeats) {
  // Counts that seldom divide the work evenly.
  static const int thread_counts[] = {1, 3, 4, 7};
  tester->repeating = 1;
  for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; ++i) {
    const int threads = thread_counts[i];
    for (int run = 0; run < (threads == 1 ? 1 : repeats); ++run) {
      run_and_compare(context, threads);
      if (tester->failure[0] != '\0')
        buildprobe_report_threaded_failure(tester, run_and_compare, context, threads, run > 0);
    }
  }
  tester->repeating = 0;
}

BUILDPROBE_FUNCTION int64_t buildprobe_nanoseconds(void) {
#ifdef _WIN32
  return (int64_t)GetTickCount64() * 1000000;
#elif (defined(__unix__) || defined(__APPLE__) || defined(__wasi__)) && defined(CLOCK_MONOTONIC)
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
#else
  return (int64_t)clock() * 1000000000 / CLOCKS_PER_SEC;
#endif
}

// Prints billions of `operations` a second, such as "81.5 GFLOP/s", for the fastest of many batches of calls. Returns
// the exit status.
BUILDPROBE_FUNCTION int buildprobe_report_speed(double operations, const char* unit, void (*call)(void* context),
                                                void* context) {
#ifdef _WIN32
  const int64_t batch_ns = 50000000; // The clock ticks 64 times a second.
#else
  const int64_t batch_ns = 500000;
#endif
  const int64_t total_ns = 100000000;
  double best = 0;
  call(context);
  for (const int64_t start = buildprobe_nanoseconds(); buildprobe_nanoseconds() - start < total_ns;) {
    const int64_t batch_start = buildprobe_nanoseconds();
    int64_t elapsed = 0;
    int64_t calls = 0;
    // The clock is read ever more rarely, since it can cost more than a short kernel.
    for (; elapsed < batch_ns && calls < INT32_MAX; elapsed = buildprobe_nanoseconds() - batch_start + 1)
      for (const int64_t until = 2 * calls + 1; calls < until; ++calls)
        call(context);
    const double speed = operations * (double)calls / (double)elapsed;
    best = speed > best ? speed : best;
  }
  printf("%.3f %s\n", best, unit);
  return 0;
}

// The exit status of a check that found nothing wrong. One that began no case has proved nothing, and fails.
BUILDPROBE_FUNCTION int buildprobe_finish(const buildprobe_tester* tester) {
  if (tester->cases == 0) {
    fputs("the check ran no case\n", stderr);
    return 1;
  }
  printf("%u case%s right\n", tester->cases, tester->cases == 1 ? "" : "s");
  return 0;
}

#endif
