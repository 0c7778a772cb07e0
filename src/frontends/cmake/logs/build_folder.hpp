#pragma once
// A CMake build folder, read into checks that can be asked again. Nothing in the folder is changed.

#include "exec/command.hpp"
#include "frontends/cmake/logs/commands.hpp"
#include "frontends/cmake/logs/log_entry.hpp"

namespace buildprobe {

struct RecordedCheck {
  CheckKind kind = CheckKind::other;
  std::string variable;
  bool answer = false;
  std::string output;
  /// The flags are the check's setting: those that it tests are taken out.
  LoggedCommands commands;
  Words tested_flags;
  std::string source;
  /// Otherwise part of the source or the flags is inferred, and a replay that disagrees proves nothing.
  bool is_exact = true;
  /// The same as one of buildprobe's questions; empty if none means the same.
  std::string question;
};

struct BuildFolder {
  ToolchainRequest request;
  std::string cmake_version;
  std::vector<RecordedCheck> checks;
  Words unreconstructed; ///< The variables, or else descriptions, of the other checks.
};

/// A folder that CMake did not configure is an InputError.
BuildFolder read_build_folder(const std::string& path, CommandRunner& runner);

} // namespace buildprobe
