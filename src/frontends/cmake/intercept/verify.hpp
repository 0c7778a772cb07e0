#pragma once

#include "frontends/cmake/intercept/configure.hpp"

namespace buildprobe::cmake {

struct Difference {
  std::string what; ///< A cache entry, a place in a generated file, or the exit status.
  std::string accelerated, plain;
};

/// Configures the project again without buildprobe, in a scratch folder that starts from the same CMake cache, and
/// compares the cache entries and the generated text files.
std::vector<Difference> verify(const ConfigureOptions& options, const Configured& configured);

} // namespace buildprobe::cmake
