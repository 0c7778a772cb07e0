#pragma once

#include "checks/answer.hpp"

namespace buildprobe::cmake {

/// How the checks of one configure were answered.
struct Tally {
  int from_cache = 0, batched = 0, compiled = 0, passed_on = 0;
  std::string log;    ///< Each check, with its commands and messages or the reason why CMake got it.
  std::string events; ///< For CMakeConfigureLog.yaml.

  int answered() const { return from_cache + batched + compiled; }
  void add_answer(const std::string& variable, const Build& build, const Answer& answer);
  void add_passed_on(const std::string& variable, const std::string& reason);
};

/// The commands of a build and what they printed, as far as it got.
std::string describe_build(const Build& build, const Answer& answer, const std::string& source_name);

} // namespace buildprobe::cmake
