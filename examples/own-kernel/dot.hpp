#pragma once

#include <stddef.h>

float dot_avx2(const float* x, const float* y, size_t count);
