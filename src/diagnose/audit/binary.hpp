#pragma once
// What a loader sees of a program or shared library, in any format.

#include "base/text.hpp"

#include <set>
#include <unordered_map>

namespace buildprobe {

enum class BinaryFormat { elf, mach_o, pe };

struct Import {
  std::string name;
  std::string version; ///< ELF only.
  std::string library; ///< The dependency that it is bound to; empty in a flat namespace.
  bool weak = false;
};

struct Dependency {
  std::string name;
  Words versions;                    ///< The ELF symbol versions that it must define.
  std::string compatibility_version; ///< Mach-O only.
  bool weak = false;
  bool reexported = false;
};

/// A file, or one architecture of a universal one.
struct Binary {
  std::string path;
  BinaryFormat format = BinaryFormat::elf;
  std::string arch;  ///< Spelt as `Target` spells it, where we know how.
  std::string slice; ///< In a universal file, the name that tools select it by.
  std::string name;  ///< Its soname or install name, if it has one.
  bool is_program = false;
  std::vector<Dependency> dependencies;
  Words inherited_search_path; ///< DT_RPATH and LC_RPATH, which also serve the dependencies' dependencies.
  Words own_search_path;       ///< DT_RUNPATH.
  std::vector<Import> imports;
  /// Each name with its versions; "" stands for an unversioned definition.
  std::unordered_map<std::string, Words> exports;
  std::set<std::string> versions;
  std::string current_version; ///< Mach-O only.
};

} // namespace buildprobe
