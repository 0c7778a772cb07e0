/* What the functions at the end of this file are made of. None of it is for use elsewhere.
 *
 * Every function is static, so the linker never takes one file's copy for another's. Each answer is worked out at the
 * first call and kept in one word; threads that race there store the same value. Nothing needs initialising. */
#ifndef BUILDPROBE_DISPATCH_RUNTIME
#define BUILDPROBE_DISPATCH_RUNTIME

#include <stddef.h>

#if (defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)) && !defined(_M_ARM64EC)
#define BUILDPROBE_ASKS_CPUID
#endif

/* In a file that is compiled for a newer CPU, the checks must still run on the oldest. */
#if !defined(__GNUC__) && !defined(__clang__)
#elif defined(BUILDPROBE_ASKS_CPUID)
#define BUILDPROBE_NO_EXTENSIONS "no-sse3,no-bmi,no-bmi2,no-tbm,no-lzcnt,no-popcnt,no-movbe"
#if defined(__APX_F__) && defined(__clang__)
#define BUILDPROBE_OLDEST_CPU "arch=x86-64,no-egpr,no-push2pop2,no-ppx,no-ndd,no-ccmp,no-nf,no-cf," BUILDPROBE_NO_EXTENSIONS
#elif defined(__APX_F__)
#define BUILDPROBE_OLDEST_CPU "arch=x86-64,no-apxf," BUILDPROBE_NO_EXTENSIONS
#elif defined(__SSE3__) || defined(__BMI__) || defined(__BMI2__) || defined(__TBM__) || defined(__LZCNT__) || \
    defined(__POPCNT__) || defined(__MOVBE__) || (defined(__i386__) && defined(__SSE__))
#if defined(__i386__) && defined(__clang__)
#define BUILDPROBE_OLDEST_CPU "arch=i586,no-sse," BUILDPROBE_NO_EXTENSIONS
#elif defined(__i386__)
#define BUILDPROBE_OLDEST_CPU "arch=i586,fpmath=387,no-sse," BUILDPROBE_NO_EXTENSIONS
#else
#define BUILDPROBE_OLDEST_CPU "arch=x86-64," BUILDPROBE_NO_EXTENSIONS
#endif
#endif
#elif defined(__clang__) || __GNUC__ < 8
#elif defined(__aarch64__) && defined(__ARM_FEATURE_ATOMICS)
#define BUILDPROBE_OLDEST_CPU "arch=armv8-a"
#elif defined(__powerpc64__) && defined(_ARCH_PWR10)
#define BUILDPROBE_OLDEST_CPU "cpu=power8,no-mma,no-pcrel,no-prefixed"
#elif defined(__powerpc64__) && defined(_ARCH_PWR9)
#define BUILDPROBE_OLDEST_CPU "cpu=power8"
#elif defined(__s390x__) && defined(__VX__)
#define BUILDPROBE_OLDEST_CPU "arch=z196"
#elif defined(__riscv) && __GNUC__ >= 14 && defined(__LP64__) && (defined(__riscv_zba) || defined(__riscv_zbb))
#define BUILDPROBE_OLDEST_CPU "arch=rv64gc"
#endif

#if defined(BUILDPROBE_OLDEST_CPU)
#define BUILDPROBE_FUNCTION static __inline__ __attribute__((__target__(BUILDPROBE_OLDEST_CPU)))
#elif defined(__GNUC__) || defined(_MSC_VER)
#define BUILDPROBE_FUNCTION static __inline
#else
#define BUILDPROBE_FUNCTION static inline
#endif

/* Other compilers read and write an aligned volatile word in one piece, and on x86 in order. */
#if defined(__ATOMIC_RELAXED) && !defined(__TINYC__)
#define BUILDPROBE_LOAD(word, order) __atomic_load_n(word, order)
#define BUILDPROBE_STORE(word, value, order) __atomic_store_n(word, value, order)
#else
#define BUILDPROBE_LOAD(word, order) (*(word))
#define BUILDPROBE_STORE(word, value, order) (*(word) = (value))
#endif

#ifdef __cplusplus
#define BUILDPROBE_EXTERN extern "C"
#else
#define BUILDPROBE_EXTERN extern
#endif

/* A source that this system lacks answers 0. Declaring two functions here spares every user <windows.h>, and <sys/sysctl.h>,
 * which does not compile under _POSIX_C_SOURCE. */
#if defined(_WIN32) && !defined(BUILDPROBE_ASKS_CPUID) && !defined(_MSC_VER)
/* MinGW's versions differ on dllimport, so no declaration under the real name would agree with all. */
BUILDPROBE_EXTERN int buildprobe_windows(unsigned long) __asm__("IsProcessorFeaturePresent");
#define BUILDPROBE_WINDOWS(feature) (buildprobe_windows(feature) != 0)
#elif defined(_WIN32) && !defined(BUILDPROBE_ASKS_CPUID)
BUILDPROBE_EXTERN __declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long);
#define BUILDPROBE_WINDOWS(feature) (IsProcessorFeaturePresent(feature) != 0)
#else
#define BUILDPROBE_WINDOWS(feature) 0
#endif

#ifdef __APPLE__
BUILDPROBE_EXTERN int sysctlbyname(const char*, void*, size_t*, void*, size_t);
BUILDPROBE_FUNCTION int buildprobe_sysctl(const char* name) {
  unsigned long value = 0; /* The system fills four bytes or eight. */
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, NULL, 0) == 0 && value != 0;
}
#define BUILDPROBE_SYSCTL(name) buildprobe_sysctl(name)
#else
#define BUILDPROBE_SYSCTL(name) 0
#endif

#if (defined(__linux__) || defined(__FreeBSD__)) && !defined(BUILDPROBE_ASKS_CPUID) && !defined(__UCLIBC__)
#include <sys/auxv.h>
BUILDPROBE_FUNCTION int buildprobe_hwcap(int second, unsigned bit) {
  unsigned long word = 0;
#ifdef __FreeBSD__
  if (elf_aux_info(second ? AT_HWCAP2 : AT_HWCAP, &word, sizeof word) != 0)
    return 0;
#else
  word = getauxval(second ? 26ul : 16ul); /* AT_HWCAP2, which old headers lack, and AT_HWCAP */
#endif
  return bit < 8 * sizeof word && (word >> bit & 1) != 0;
}
#define BUILDPROBE_HWCAP(bit) buildprobe_hwcap(0, bit)
#define BUILDPROBE_HWCAP2(bit) buildprobe_hwcap(1, bit)
#else
#define BUILDPROBE_HWCAP(bit) 0
#define BUILDPROBE_HWCAP2(bit) 0
#endif

#if defined(__linux__) && defined(__riscv) && defined(__LP64__)
/* riscv_hwprobe, for the extensions that all CPUs of the machine have. A kernel without it leaves the value alone. */
BUILDPROBE_FUNCTION int buildprobe_hwprobe(unsigned bit) {
  volatile unsigned long pair[2];
  pair[0] = 4; /* RISCV_HWPROBE_KEY_IMA_EXT_0 */
  pair[1] = 0;
  __asm__ volatile("mv a0, %0\n li a1, 1\n li a2, 0\n li a3, 0\n li a4, 0\n li a7, 258\n ecall"
                   :
                   : "r"(pair)
                   : "a0", "a1", "a2", "a3", "a4", "a7", "memory");
  return (pair[1] >> bit & 1) != 0;
}
#define BUILDPROBE_HWPROBE(bit) buildprobe_hwprobe(bit)
#else
#define BUILDPROBE_HWPROBE(bit) 0
#endif

#ifdef BUILDPROBE_ASKS_CPUID
enum { BUILDPROBE_EAX, BUILDPROBE_EBX, BUILDPROBE_ECX, BUILDPROBE_EDX };

#if defined(_MSC_VER) && !defined(__clang__)
#include <immintrin.h>
#include <intrin.h>
BUILDPROBE_FUNCTION unsigned buildprobe_run_cpuid(unsigned leaf, unsigned subleaf, int which) {
  int words[4];
  __cpuidex(words, (int)leaf, (int)subleaf);
  return (unsigned)words[which];
}
BUILDPROBE_FUNCTION unsigned buildprobe_run_xgetbv(void) { return (unsigned)_xgetbv(0); }
#else
/* The compiler may be using rbx, so it is exchanged with rsi. Bytes suit old assemblers and both syntaxes. */
BUILDPROBE_FUNCTION unsigned buildprobe_run_cpuid(unsigned leaf, unsigned subleaf, int which) {
  unsigned words[4];
#ifdef __x86_64__
  __asm__ volatile(".byte 0x48, 0x87, 0xde, 0x0f, 0xa2, 0x48, 0x87, 0xde"
#else
  __asm__ volatile(".byte 0x87, 0xde, 0x0f, 0xa2, 0x87, 0xde"
#endif
                   : "=a"(words[0]), "=S"(words[1]), "=c"(words[2]), "=d"(words[3])
                   : "0"(leaf), "2"(subleaf));
  return words[which];
}
BUILDPROBE_FUNCTION unsigned buildprobe_run_xgetbv(void) {
  unsigned low, high;
  __asm__ volatile(".byte 0x0f, 0x01, 0xd0" : "=a"(low), "=d"(high) : "c"(0));
  (void)high;
  return low;
}
#endif

/* Under a hypervisor each CPUID takes microseconds, so the registers of the first leaves are kept. */
BUILDPROBE_FUNCTION unsigned buildprobe_cpuid_word(unsigned leaf, unsigned subleaf, int which) {
  static volatile unsigned words[8][4], known[8][4];
  if (leaf >= 8 || subleaf != 0)
    return buildprobe_run_cpuid(leaf, subleaf, which);
  if (!BUILDPROBE_LOAD(&known[leaf][which], __ATOMIC_ACQUIRE)) {
    BUILDPROBE_STORE(&words[leaf][which], buildprobe_run_cpuid(leaf, 0, which), __ATOMIC_RELAXED);
    BUILDPROBE_STORE(&known[leaf][which], 1u, __ATOMIC_RELEASE);
  }
  return BUILDPROBE_LOAD(&words[leaf][which], __ATOMIC_RELAXED);
}

/* Asked for a leaf beyond its last, a CPU may answer with the bits of another. */
BUILDPROBE_FUNCTION int buildprobe_cpuid(unsigned leaf, unsigned subleaf, int which, unsigned bit) {
  const unsigned last = buildprobe_cpuid_word(leaf & 0xffff0000u, 0, BUILDPROBE_EAX);
  if (last < leaf || last >> 16 != leaf >> 16)
    return 0;
  if (leaf == 7 && buildprobe_cpuid_word(7, 0, BUILDPROBE_EAX) < subleaf)
    return 0;
  return (buildprobe_cpuid_word(leaf, subleaf, which) >> bit & 1) != 0;
}

/* Whether the system saves these registers, and lets this process use them. */
BUILDPROBE_FUNCTION int buildprobe_xcr0(unsigned mask) {
  unsigned saved;
  if (!buildprobe_cpuid(1, 0, BUILDPROBE_ECX, 27)) /* Without OSXSAVE, even asking traps. */
    return 0;
  saved = buildprobe_run_xgetbv();
#ifdef __APPLE__
  /* macOS turns AVX-512's registers on for a thread when it first uses them. */
  if ((mask & 0xe0u) != 0 && buildprobe_sysctl("hw.optional.avx512f"))
    saved |= 0xe0u;
#endif
  if ((saved & mask) != mask)
    return 0;
#if defined(__linux__) && defined(__x86_64__) && !defined(__ILP32__)
  /* Linux lets AMX trap until the process has called arch_prctl(ARCH_REQ_XCOMP_PERM, XFEATURE_XTILEDATA). */
  if ((mask >> 18 & 1) != 0) {
    long refused;
    __asm__ volatile(".byte 0x0f, 0x05" : "=a"(refused) : "0"(158L), "D"(0x1023L), "S"(18L) : "rcx", "r11", "memory");
    return refused == 0;
  }
#elif defined(__linux__)
  if ((mask >> 18 & 1) != 0)
    return 0;
#endif
  return 1;
}
#define BUILDPROBE_CPUID(leaf, subleaf, which, bit) buildprobe_cpuid(leaf, subleaf, which, bit)
#define BUILDPROBE_XCR0(mask) buildprobe_xcr0(mask)
/* A CPU with AVX10 has the leaf 0x24, whose low byte of EBX is the version. */
#define BUILDPROBE_AVX10(version)                                                                                      \
  (buildprobe_cpuid(7, 1, BUILDPROBE_EDX, 19) && buildprobe_cpuid_word(0, 0, BUILDPROBE_EAX) >= 0x24u &&               \
   (buildprobe_cpuid_word(0x24u, 0, BUILDPROBE_EBX) & 0xffu) >= (version))
#else
#define BUILDPROBE_CPUID(leaf, subleaf, which, bit) 0
#define BUILDPROBE_XCR0(mask) 0
#define BUILDPROBE_AVX10(version) 0
#endif

#if defined(BUILDPROBE_IGNORE_ENVIRONMENT) || (defined(__STDC_HOSTED__) && !__STDC_HOSTED__)
#define BUILDPROBE_LISTS(variable, name) 0
#else
#include <stdlib.h>
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#elif defined(_MSC_VER)
#pragma warning(push)
#pragma warning(disable : 4996)
#endif
BUILDPROBE_FUNCTION int buildprobe_ends_name(char letter) {
  return letter == '\0' || letter == ',' || letter == ';' || letter == ' ';
}
/* Whether the variable holds the name, in any case. Volatile keeps the loops from being vectorised. */
BUILDPROBE_FUNCTION int buildprobe_lists(const char* variable, const char* name) {
  const volatile char* text = getenv(variable);
  while (text && *text != '\0') {
    const char* rest = name;
    for (; *rest != '\0' && !buildprobe_ends_name(*text) && (*text | 0x20) == (*rest | 0x20); ++rest)
      ++text;
    if (*rest == '\0' && buildprobe_ends_name(*text))
      return 1;
    while (!buildprobe_ends_name(*text))
      ++text;
    if (*text != '\0')
      ++text;
  }
  return 0;
}
#if defined(__clang__)
#pragma clang diagnostic pop
#elif defined(_MSC_VER)
#pragma warning(pop)
#endif
#define BUILDPROBE_LISTS(variable, name) buildprobe_lists(variable, name)
#endif

/* The state is 0 until it is known, then 1 for no and 2 for yes. The volatile pointer keeps the check from being
 * inlined into a caller, which would compile it for that caller's CPU. */
#define BUILDPROBE_DEFINE_AVAILABLE(function, check)                                                                   \
  BUILDPROBE_FUNCTION int function(void) {                                                                             \
    static volatile int kept;                                                                                          \
    int state = BUILDPROBE_LOAD(&kept, __ATOMIC_RELAXED);                                                              \
    if (state == 0) {                                                                                                  \
      int (*volatile call)(void) = check;                                                                              \
      state = call() + 1;                                                                                              \
      BUILDPROBE_STORE(&kept, state, __ATOMIC_RELAXED);                                                                \
    }                                                                                                                  \
    return state - 1;                                                                                                  \
  }

#endif
