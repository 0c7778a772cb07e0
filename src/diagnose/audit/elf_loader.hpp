#pragma once
// What the search for an ELF library depends on besides the files' own run paths: the system, its loader and the CPU.

#include "diagnose/audit/load_set.hpp"

namespace buildprobe {

/// CPUs for which glibc's loader searches the same folders.
struct CpuKind {
  std::string name;
  std::string platform; ///< What $PLATFORM stands for.
  Words levels;         ///< The subfolders of glibc-hwcaps, best first.
  Words capabilities;   ///< The subfolders that glibc searched until 2.36, besides tls and the platform.
};
/// At least one, and the oldest last.
std::vector<CpuKind> cpu_kinds(const std::string& arch);

/// With links followed; as given if there is no such file.
std::string real_path_of(const std::string& path);

class ElfLoader {
public:
  /// `main_file` is the program, or else any file of the process.
  ElfLoader(const Binary& main_file, const SearchOptions& options);

  bool is_musl() const { return library_ == CLibrary::musl; }
  /// Empty if it is not on this machine.
  const std::string& path() const { return path_; }
  Loaded::Interpreter interpreter_state() const { return interpreter_state_; }
  /// Whether a dependency of this name is the loader itself. musl's is also its whole C library.
  bool stands_for(const std::string& name) const;

  /// Replaces $ORIGIN, $LIB and $PLATFORM.
  std::string expand_tokens(std::string_view text, const std::string& origin);
  /// The folders of LD_LIBRARY_PATH.
  Words library_path(const std::string& origin);
  /// The files of this name that exist in the folders and in their subfolders for the CPU, in the order of the search.
  Words candidates_in(const Words& folders, const std::string& name);
  /// The same for the cache and the default folders.
  Words system_candidates(const std::string& name, bool shuns_default_folders);
  /// Where the system may hold a library that the search did not reach.
  std::vector<Miss> possible_misses(const std::string& name);
  /// Whether the search fails at this existing file. One for another machine is passed over instead.
  bool stops_at(const std::string& path) const;

  /// Whether an answer so far might be another for another kind of CPU.
  bool depends_on_cpu() const { return depends_on_cpu_; }

private:
  enum class CLibrary { glibc, musl, other };

  static CLibrary c_library_of(const Binary& binary);
  std::string first_for_arch(const Words& folders, const std::string& name) const;
  void find_interpreter(const std::string& interpreter);
  void learn_from_glibc();

  std::string arch_, sysroot_;
  CLibrary library_;
  CpuKind cpu_;
  std::string path_;
  Loaded::Interpreter interpreter_state_ = Loaded::Interpreter::usable;
  Words default_folders_, configured_folders_;
  std::optional<std::string> cache_; ///< The bytes of ld.so.cache.
  std::string lib_token_ = "lib";
  Words subfolders_;       ///< For this CPU, best first.
  Words other_subfolders_; ///< For the other kinds.
  bool depends_on_cpu_ = false;
};

} // namespace buildprobe
