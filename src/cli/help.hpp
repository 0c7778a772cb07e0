#pragma once

#include "cli/command.hpp"

namespace buildprobe {

std::string general_help(const std::vector<CommandSpec>& commands);
std::string command_help(const CommandSpec& command);

} // namespace buildprobe
