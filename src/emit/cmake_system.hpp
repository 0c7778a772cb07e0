#pragma once

#include "emit/settings.hpp"

namespace buildprobe {

/// The cache entries that tell CMake of the target system, where there is no toolchain file to do that.
BuildSettings cmake_system_settings(const Toolchain& toolchain);

} // namespace buildprobe
