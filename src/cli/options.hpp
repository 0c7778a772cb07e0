#pragma once

#include "cli/command.hpp"

namespace buildprobe {

/// As the value of --timeout. It is there to end a tool that hangs, so it is far above any honest compile.
inline constexpr const char* default_timeout_seconds = "120";

struct OptionGroup {
  std::string title;
  std::vector<OptionSpec> options;
};

/// The command's own options, those of the toolchain if it takes one, and the common ones.
std::vector<OptionGroup> option_groups(const CommandSpec& command);
/// `words` follow the command's name. Bad usage is an InputError.
Arguments parse_arguments(const CommandSpec& command, const Words& words);

} // namespace buildprobe
