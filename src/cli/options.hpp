#pragma once

#include "cli/command.hpp"

namespace buildprobe {

struct OptionGroup {
  std::string title;
  std::vector<OptionSpec> options;
};

/// The command's own options, those of the toolchain if it takes one, and the common ones.
std::vector<OptionGroup> option_groups(const CommandSpec& command);
/// `words` follow the command's name. Bad usage is an InputError.
Arguments parse_arguments(const CommandSpec& command, const Words& words);

} // namespace buildprobe
