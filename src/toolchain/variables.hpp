#pragma once

#include "base/text.hpp"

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

} // namespace buildprobe
