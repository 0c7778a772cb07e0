#pragma once

#include "base/environment.hpp"

#include <map>

namespace buildprobe::cmake {

/// Makes CMake's environment ours until destruction. Presets and projects change it, and both the compilers and the
/// cache's keys must see what CMake's own build would. No other thread may read the environment meanwhile.
class AdoptedEnvironment {
public:
  explicit AdoptedEnvironment(const Environment::Variables& environment);
  ~AdoptedEnvironment();
  AdoptedEnvironment(const AdoptedEnvironment&) = delete;
  AdoptedEnvironment& operator=(const AdoptedEnvironment&) = delete;

private:
  Environment::Variables original_;
};

} // namespace buildprobe::cmake
