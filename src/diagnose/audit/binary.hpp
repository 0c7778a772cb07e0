#pragma once
// What a loader sees of a program or shared library, in any format.

#include "base/text.hpp"

#include <cstdint>
#include <set>
#include <unordered_map>

namespace buildprobe {

enum class BinaryFormat { elf, mach_o, pe };

struct AddressRange {
  std::uint64_t start = 0, end = 0;

  bool holds(std::uint64_t address) const { return start <= address && address < end; }
};

struct Import {
  std::string name;
  std::string version; ///< ELF only.
  std::string library; ///< The dependency that it is bound to; empty in a flat namespace.
  bool weak = false;
  bool is_lazy = false; ///< The loader may put off looking for it until its first call.
  /// For a variable of which the program holds the only copy: the bytes that it has room for.
  std::optional<std::uint64_t> copy_size;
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
  std::string interpreter; ///< The loader that an ELF program names.
  std::vector<Dependency> dependencies;
  Words inherited_search_path;          ///< DT_RPATH and LC_RPATH, which also serve the dependencies' dependencies.
  std::optional<Words> own_search_path; ///< DT_RUNPATH, which puts DT_RPATH out of use even if it is empty.
  bool shuns_default_folders = false;   ///< It was linked with -z nodefaultlib.
  bool wants_executable_stack = false;
  bool refuses_dlopen = false;
  /// The bytes that it needs in the block which each thread gets at its start.
  std::uint64_t static_thread_storage = 0;
  std::string needed_level; ///< The baseline, such as x86-64-v3, below which the loader refuses it.
  std::vector<Import> imports;
  /// Each name with its versions; "" stands for an unversioned definition.
  std::unordered_map<std::string, Words> exports;
  /// The exports that only a reference with a version can reach.
  std::set<std::string> retired_exports;
  /// By NAME@VERSION, and by NAME for what a reference without a version gets.
  std::unordered_map<std::string, std::uint64_t> variable_sizes;
  std::set<std::string> versions;
  std::string current_version; ///< Mach-O only.
};

inline InputError unloadable_kind_error(const std::string& path) {
  return {{path}, "this is a core file or an object, and not a program or shared library that can be loaded"};
}

} // namespace buildprobe
