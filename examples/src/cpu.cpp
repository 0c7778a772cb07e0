#include "cpu.hpp"

#if defined(_M_X64) && defined(_MSC_VER) && !defined(__clang__)
#define MINIMATH_X86
#include <intrin.h>
#elif defined(__x86_64__) || defined(__i386__)
#define MINIMATH_X86
#include <cpuid.h>
#elif defined(__linux__)
#include <sys/auxv.h>
#elif defined(__APPLE__)
#include <sys/sysctl.h>
#endif

namespace minimath {
namespace {

#if defined(MINIMATH_X86) || defined(__linux__)
bool bit(unsigned long long word, int index) { return (word >> index & 1) != 0; }
#endif

#if defined(MINIMATH_X86)

struct Registers {
  unsigned eax, ebx, ecx, edx;
};

#if defined(_MSC_VER) && !defined(__clang__)
Registers cpuid(unsigned leaf) {
  int words[4];
  __cpuidex(words, static_cast<int>(leaf), 0);
  return {unsigned(words[0]), unsigned(words[1]), unsigned(words[2]), unsigned(words[3])};
}
unsigned saved_state() { return static_cast<unsigned>(_xgetbv(0)); }
#else
Registers cpuid(unsigned leaf) {
  Registers r = {};
  __cpuid_count(leaf, 0, r.eax, r.ebx, r.ecx, r.edx);
  return r;
}
unsigned saved_state() {
  unsigned low = 0, high = 0;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}
#endif

Cpu detect() {
  Cpu cpu = {};
  const Registers basic = cpuid(1);
  // The CPU's word is not enough: the operating system must save the wide registers.
  if (cpuid(0).eax < 7 || !bit(basic.ecx, 27))
    return cpu;
  const unsigned state = saved_state();
  const Registers extended = cpuid(7);
  cpu.avx2 = (state & 0x06) == 0x06 && bit(extended.ebx, 5) && bit(basic.ecx, 12);
  cpu.avx512 = (state & 0xe6) == 0xe6 && bit(extended.ebx, 16) && bit(extended.ebx, 30);
  cpu.avx512_vnni = cpu.avx512 && bit(extended.ecx, 11);
  return cpu;
}

#elif defined(__linux__)

// The bits are those of the kernel's <asm/hwcap.h>, whose older versions lack some of the names.
Cpu detect() {
  Cpu cpu = {};
#if defined(__aarch64__)
  cpu.neon = bit(getauxval(AT_HWCAP), 1);
  cpu.dotprod = bit(getauxval(AT_HWCAP), 20);
  cpu.sve = bit(getauxval(AT_HWCAP), 22);
  cpu.i8mm = bit(getauxval(AT_HWCAP2), 13);
#elif defined(__arm__)
  cpu.neon = bit(getauxval(AT_HWCAP), 12);
  cpu.dotprod = bit(getauxval(AT_HWCAP), 24);
  cpu.i8mm = bit(getauxval(AT_HWCAP), 27);
#elif defined(__riscv)
  cpu.rvv = bit(getauxval(AT_HWCAP), 'V' - 'A');
#elif defined(__powerpc64__)
  cpu.vsx = bit(getauxval(AT_HWCAP), 7);
#elif defined(__s390x__)
  cpu.vxe = bit(getauxval(AT_HWCAP), 13);
#endif
  return cpu;
}

#elif defined(__APPLE__)

bool has(const char* name) {
  int value = 0;
  size_t size = sizeof value;
  return sysctlbyname(name, &value, &size, nullptr, 0) == 0 && value != 0;
}

Cpu detect() {
  Cpu cpu = {};
  cpu.neon = true;
  cpu.dotprod = has("hw.optional.arm.FEAT_DotProd");
  cpu.i8mm = has("hw.optional.arm.FEAT_I8MM");
  return cpu;
}

#else

Cpu detect() { return {}; }

#endif

} // namespace

const Cpu& this_cpu() {
  static const Cpu cpu = detect();
  return cpu;
}

} // namespace minimath
