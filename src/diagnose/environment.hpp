#pragma once

#include <map>
#include <string>

namespace buildprobe {

/// The variables that are set and that choose a toolchain or change what it does. A report records no others, since it
/// is meant to be shared and an environment holds secrets.
std::map<std::string, std::string> toolchain_environment();

} // namespace buildprobe
