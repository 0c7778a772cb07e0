#pragma once

#include "checks/prefetcher.hpp"

// The ways in which the checks of CMake's own modules can share a build. They know those modules' sources, and each
// must give the answer that CMake would get, misleading or not.
namespace buildprobe::cmake {

/// The narrowest first.
std::span<const BatchKind> batch_kinds();

/// Whether a warning can change what the project makes of this check. If so, it matters that other code in the same
/// source takes a warning away by using what a header left unused.
bool warnings_may_decide(const Check& check);

} // namespace buildprobe::cmake
