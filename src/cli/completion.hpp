#pragma once

#include "cli/command.hpp"

namespace buildprobe {

/// What `buildprobe --complete WORD...` prints for the shells: each way to finish the last word, a line each, with a
/// tab before its description. Nothing where a file name or free text belongs.
std::string completions(const std::vector<CommandSpec>& commands, const Words& words);

} // namespace buildprobe
