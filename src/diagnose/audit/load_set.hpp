#pragma once
// Works out what a loader would bring into one process.

#include "diagnose/audit/binary_tools.hpp"

#include <deque>
#include <map>

namespace buildprobe {

struct SearchOptions {
  Words library_folders;
  std::string sysroot;
  std::size_t cpu = 0; ///< An index among the architecture's `cpu_kinds`.
};

/// Why the loader does not get a library that is there.
struct Miss {
  enum class Cause {
    only_beside,     ///< It lies beside its user, where the loader is not told to look.
    not_in_cache,    ///< Its folder is in ld.so.conf, but ldconfig has not seen it.
    folder_shunned,  ///< It lies in a default folder, and its user was linked with -z nodefaultlib.
    no_library_first ///< The search ends at a file of that name which is no shared library.
  };
  Cause cause = Cause::only_beside;
  std::string path;
};

struct Loaded {
  enum class Origin { named, host, dependency };
  Binary binary;
  Origin origin = Origin::dependency;
  bool is_system = false;         ///< It lies in one of the system's library folders.
  const Loaded* parent = nullptr; ///< The first that asked for it.
  /// By the name of each dependency; null for one that was not found.
  std::map<std::string, const Loaded*> found;
  /// By the name of a dependency. One that is only out of reach is in `found` too, so that it is still checked.
  std::map<std::string, Miss> misses;
  /// For an ELF program whose loader the kernel would not find or take.
  enum class Interpreter { usable, absent, unusable, of_another_system } interpreter = Interpreter::usable;

  /// The named file or host for whose sake it is loaded.
  const Loaded& root() const { return parent == nullptr ? *this : parent->root(); }
  /// Whether it is loaded as a named program starts. Then no other file can have prepared the way for it.
  bool starts_with_program() const { return root().binary.is_program && root().origin == Origin::named; }

  /// Whether its faults are the user's to fix.
  bool is_examined() const { return origin == Origin::named || (origin == Origin::dependency && !is_system); }
};

/// In load order. Its elements point at each other.
using LoadSet = std::deque<Loaded>;

/// Adds all that the members of `set`, which have one format and architecture, depend on. Returns whether another
/// kind of CPU might get other files.
bool load_dependencies(LoadSet& set, BinaryTools& tools, const SearchOptions& options);

/// Whether a dependency of this name comes with the operating system, a driver or a compiler.
bool is_system_library(const std::string& name, BinaryFormat format);

} // namespace buildprobe
