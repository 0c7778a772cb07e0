// Stands in for <immintrin.h> while kernels are probed together. It takes from the compiler's own folder only the parts
// that hold the kernels' intrinsics, which are a tenth to a third of the whole and give the same objects.
//
// It decides no answer. The real header is read in full once for each batch, and a kernel that does not compile with
// this one is compiled again without it.
#pragma GCC system_header

// Without its guard, the parts of GCC's or Clang's header refuse to be included.
#define _IMMINTRIN_H_INCLUDED
#define __IMMINTRIN_H

// Each part needs those before it.
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
// clang-format on

#ifdef __AVX512F__
#include <avx512fintrin.h>
#endif

#ifdef __AVX512BW__
typedef unsigned int __mmask32; // GCC declares it in the largest part, of which nothing else is needed.
#include <avx512bwintrin.h>
#endif

#ifdef __AVX512VNNI__
#include <avx512vnniintrin.h>
#endif

// The compiler's own is now empty. Somebody else's that stands before it is still read.
#include_next <immintrin.h>
