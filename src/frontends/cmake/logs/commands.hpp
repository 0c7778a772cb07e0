#pragma once
// The compile and the link among the lines that a check's build printed. Pure.

#include "checks/check.hpp"

namespace buildprobe::cmake {

struct LoggedCommands {
  /// Its language and flags, without the files and what the generator adds to track dependencies. The link's `flags`
  /// are those before the object, and its `link_flags` those after it. It does not link if the object went into a
  /// static library.
  Check check;
  std::string source_path;
  /// With Ninja, CMake up to 3.25 logs only the commands that failed.
  bool shows_compile = false, shows_link = false;
};

/// `compilers` are whole commands, as in CC. Nothing if the output shows no C or C++ compile.
std::optional<LoggedCommands> find_commands(std::string_view output, const std::map<Language, Words>& compilers);

} // namespace buildprobe::cmake
