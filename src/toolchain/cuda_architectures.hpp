#pragma once

#include "model/toolchain.hpp"

// The GPUs to build for, in the spelling of CMAKE_CUDA_ARCHITECTURES and as flags. Pure.
namespace buildprobe {

/// Whether it is one word that stands for several GPUs: all, all-major or native.
bool is_architecture_set(const Words& architectures);
/// The elements of a value such as "80-real;90". Throws InputError for one that CMake refuses.
Words parse_cuda_architectures(std::string_view value);
/// The flags that CMake gives this compiler for them. Clang has none for `all` and `all-major`.
Words cuda_architecture_flags(const Compiler& compiler, const Words& architectures);

} // namespace buildprobe
