#pragma once

#include "toolchain/sources/sources.hpp"

namespace buildprobe {

/// Turns the variables of a configure into compilers and flags, as CMake's generators do. Directory properties are
/// named like CXX_COMPILE_OPTIONS. A compiler is started only to learn whether it is a Clang that takes a target.
void apply_cmake_variables(const CMakeVariables& variables, CommandRunner& runner, ToolchainRequest& request);

} // namespace buildprobe
