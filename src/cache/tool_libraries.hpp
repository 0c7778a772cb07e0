#pragma once

#include "base/environment.hpp"
#include "cache/observer.hpp"

namespace buildprobe {

/// Adds every shared library that the loader could give these ELF programs and plug-ins. Returns the obstacle, if it
/// cannot tell where a program's library comes from.
std::string add_tool_libraries(const Words& programs, const Environment& environment, FileObserver& files,
                               Fingerprint& fingerprint);

} // namespace buildprobe
