#pragma once

#include <string>

namespace buildprobe {

/// An Itanium C++ name as source code spells it, also with Mach-O's extra underscore. Any other name is unchanged.
std::string demangle(const std::string& symbol);

} // namespace buildprobe
