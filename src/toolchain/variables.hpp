#pragma once

#include "base/environment.hpp"

// The table of environment variables that change what compilers, assemblers and linkers do.
namespace buildprobe {

enum class VariableUse {
  include_folders,
  library_folders,
  tool_folders,
  setting, ///< Any other.
};

/// All of them. Their values are part of what a cached result depends on.
const Words& tool_variables();
Words tool_variables(VariableUse use);

/// Those in which users name their BLAS, LAPACK and MPI. No tool reads them.
const Words& library_variables();
/// The shell command with those of them that are set before it, and LIBS, since no option stands for these.
std::string with_library_variables(const Environment& environment, const Words& libs, const std::string& command);

/// Makes the relative folders in those variables, and in PATH, start at the context's folder. They then mean the same
/// to a tool in a scratch folder as they do there.
WorkingContext with_anchored_variables(WorkingContext context);

} // namespace buildprobe
