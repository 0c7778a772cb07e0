#ifndef MINIMATH_CPU_HPP
#define MINIMATH_CPU_HPP

namespace minimath {

// The backends whose instructions this CPU and its operating system allow.
struct Cpu {
  bool avx2, avx512, avx512_vnni;
  bool neon, dotprod, i8mm, sve;
  bool rvv, vsx, vxe;
};

const Cpu& this_cpu();

} // namespace minimath

#endif
