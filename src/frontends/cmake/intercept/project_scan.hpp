#pragma once

#include "base/files.hpp"

// Reads a project's CMake files without running them.
namespace buildprobe::cmake {

/// Keeps the scan of a huge tree to a small part of one check's time for each thousand entries.
inline constexpr int most_scanned_entries = 6000;

/// A command as it is written, with no variable expanded.
struct WrittenCall {
  std::string command; ///< In lower case.
  Words arguments;

  /// Whether it is a loop, or makes a list that a loop of checks could run over.
  bool lists_names() const;
};

struct ProjectScan {
  /// The calls that may lead to a check, in the order of each file.
  std::vector<std::vector<WrittenCall>> files;
  Words environment;        ///< The variables that it sets or unsets.
  std::string redefined_in; ///< A file that defines try_compile or try_run, if any.
  std::string hidden_in;    ///< One that may hand them the name of a variable that a function hides, if any.
};

/// Tolerates any text.
std::vector<WrittenCall> written_calls(std::string_view text);

/// Reads the CMake files nearest to the top of the source folder, up to a limit, and `extra_files`.
ProjectScan scan_project(const fs::path& source_folder, const Words& extra_files);

} // namespace buildprobe::cmake
