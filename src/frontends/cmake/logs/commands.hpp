#pragma once
// The compile and the link among the lines that a check's build printed. Pure.

#include "model/toolchain.hpp"

namespace buildprobe {

/// Without the compiler, the files and what the generator adds to track dependencies.
struct LoggedCommands {
  Language language = Language::c;
  std::string source_path;
  /// With Ninja, CMake up to 3.25 logs only the commands that failed.
  bool shows_compile = false;
  Words compile_flags;
  bool shows_link = false;
  Words link_flags;      ///< Before the object: the language's flags and the linker's.
  Words libraries;       ///< After it, as they were spelt.
  bool archives = false; ///< The object went into a static library instead.
};

/// `compilers` are whole commands, as in CC. Nothing if the output shows no C or C++ compile.
std::optional<LoggedCommands> find_commands(std::string_view output, const std::map<Language, Words>& compilers);

} // namespace buildprobe
