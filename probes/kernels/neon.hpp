// What the floating-point NEON backends share.
#ifndef KERNELS_NEON_HPP
#define KERNELS_NEON_HPP

#include "kernel.hpp"

#include <arm_neon.h>

namespace kernels {
namespace KERNEL_BACKEND {

// The first NEON units of 32-bit Arm have no fused multiply-add.
inline float32x4_t multiply_add(float32x4_t a, float32x4_t b, float32x4_t sum) {
#ifdef __ARM_FEATURE_FMA
  return vfmaq_f32(sum, a, b);
#else
  return vmlaq_f32(sum, a, b);
#endif
}

} // namespace KERNEL_BACKEND
} // namespace kernels

#endif
