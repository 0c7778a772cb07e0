#pragma once
// Works out what a loader would bring into one process.

#include "diagnose/audit/binary_tools.hpp"

#include <deque>
#include <map>

namespace buildprobe {

struct SearchOptions {
  Words library_folders;
  std::string sysroot;
};

struct Loaded {
  enum class Origin { named, host, dependency };
  Binary binary;
  Origin origin = Origin::dependency;
  bool is_system = false;         ///< It lies in one of the system's library folders.
  const Loaded* parent = nullptr; ///< The first that asked for it.
  /// By the name of each dependency; null for one that was not found.
  std::map<std::string, const Loaded*> found;
  /// Dependencies that lie beside it, where the loader is not told to look.
  Words found_only_beside;

  /// Whether its faults are the user's to fix.
  bool is_examined() const { return origin == Origin::named || (origin == Origin::dependency && !is_system); }
};

/// In load order. Its elements point at each other.
using LoadSet = std::deque<Loaded>;

/// Adds all that the members of `set`, which have one format and architecture, depend on.
void load_dependencies(LoadSet& set, BinaryTools& tools, const SearchOptions& options);

/// Whether a dependency of this name comes with the operating system, a driver or a compiler.
bool is_system_library(const std::string& name, BinaryFormat format);

} // namespace buildprobe
