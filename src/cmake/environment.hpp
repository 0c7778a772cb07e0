#pragma once

#include "base/text.hpp"

#include <map>

namespace buildprobe::cmake {

using Environment = std::map<std::string, std::string>;

/// From the output of `env -0`.
Environment parse_environment(std::string_view listing);

/// Makes CMake's environment ours until destruction. Presets and projects change it, and both the compilers and the
/// cache's keys must see what CMake's own build would. No other thread may read the environment meanwhile.
class AdoptedEnvironment {
public:
  explicit AdoptedEnvironment(const Environment& environment);
  ~AdoptedEnvironment();
  AdoptedEnvironment(const AdoptedEnvironment&) = delete;
  AdoptedEnvironment& operator=(const AdoptedEnvironment&) = delete;

private:
  Environment original_;
};

} // namespace buildprobe::cmake
