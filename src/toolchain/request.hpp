#pragma once

#include "exec/command.hpp"
#include "model/toolchain.hpp"

namespace buildprobe {

/// The toolchain options of the command line, each unsplit, and absent if not given.
struct ToolchainOptions {
  std::optional<std::string> cc, cxx, fc, cflags, cxxflags, fflags, ldflags, runner, build_type;
  Words toolchain_files;
  std::optional<std::string> preset;
  bool compile_only = false;
};

/// Combines the command line, toolchain files and the environment, in that order of precedence.
ToolchainRequest make_request(const ToolchainOptions& options, CommandRunner& runner);

} // namespace buildprobe
