#pragma once

#include "checks/journal.hpp"
#include "frontends/cmake/intercept/test_project.hpp"

namespace buildprobe::cmake {

/// A configure has none of its own, since it may download and build; but a captured command must have one.
inline constexpr std::chrono::hours configure_deadline{24 * 7};

struct ConfigureOptions {
  std::string program = "cmake";
  Words arguments;
  Settings settings;
  std::vector<TestProject> listed_checks;
  /// If set, receives all that CMake printed, which otherwise shares our streams.
  std::function<void(const std::string&)> on_output;
};

struct Configured {
  int status = 0;          ///< CMake's exit status.
  bool configures = false; ///< False for `--build`, `--version` and their kin.
  std::string declined;    ///< Why this was a plain configure, if it was.
  Journal journal;
  std::vector<TestProject> checks; ///< All that the project is known to ask.

  /// Empty if CMake never reached `project()` with buildprobe in place.
  std::string source_folder, build_folder;
  std::string earlier_cache; ///< The folder's CMakeCache.txt before this configure, if it had one.
};

/// Runs CMake once with the user's arguments, and answers its checks. Throws SystemError if CMake cannot be started.
Configured configure(const ConfigureOptions& options);

} // namespace buildprobe::cmake
