#pragma once

#include "checks/prefetcher.hpp"

// The ways in which the checks of CMake's own modules can share a build. They know those modules' sources, and each
// must give the answer that CMake would get, misleading or not.
namespace buildprobe::cmake {

/// The narrowest first.
std::span<const BatchKind> batch_kinds();

/// Whether a header may draw a warning that decides this check, and that other code in the same source could take away
/// by using what the header left unused. System headers draw none.
bool neighbours_may_hide_warnings(const Check& check);

} // namespace buildprobe::cmake
