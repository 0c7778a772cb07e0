// WebAssembly's vectors, in a tile that an engine can keep in the sixteen registers of x86-64. SIMD128 has no
// multiply-add; that of relaxed SIMD is fused where the CPU can.
#include "vector_tile.hpp"

#include <wasm_simd128.h>

namespace kernels {
namespace KERNEL_BACKEND {
namespace {

struct Unit {
  using Vector = v128_t;
  static constexpr size_t rows = 4;

  static Vector load(const float* from) { return wasm_v128_load(from); }
  static Vector splat(float value) { return wasm_f32x4_splat(value); }
  static Vector multiply_add(Vector a, Vector b, Vector sum) {
#ifdef __wasm_relaxed_simd__
    return wasm_f32x4_relaxed_madd(a, b, sum);
#else
    return wasm_f32x4_add(sum, wasm_f32x4_mul(a, b));
#endif
  }
  static void store(float* to, Vector value) { wasm_v128_store(to, value); }
};

} // namespace

Status sgemm(const Sgemm& problem) { return multiply_in_tiles<VectorTile<Unit>>(problem); }

} // namespace KERNEL_BACKEND
} // namespace kernels
