// Much of a tool lies in its shared libraries: an assembler's opcodes, or nearly all of Clang. The loader could be
// asked for them, but that would start a process for each tool in each run. So its search is repeated here, and as
// elsewhere every candidate counts, which needs no rule for their order.
#include "cache/tool_libraries.hpp"

#include "base/format.hpp"
#include "cache/loader_settings.hpp"

#include <set>

namespace buildprobe {
namespace {

/// As in tls/haswell/avx512_1/x86_64.
constexpr int deepest_cpu_folder = 4;

class LibraryWalk {
public:
  LibraryWalk(const Environment& environment, FileObserver& files, Fingerprint& fingerprint)
      : files_(files), fingerprint_(fingerprint),
        library_path_(tokens_of(environment.get("LD_LIBRARY_PATH").value_or(""), ":;")),
        preloaded_(
            tokens_of(environment.get("LD_PRELOAD").value_or("") + " " + files.text("/etc/ld.so.preload"), ": \t\n")) {}

  void add_program(const std::string& path) {
    const ElfNeeds& needs = files_.format(path).needs;
    if (needs.libraries.empty())
      return;
    if (files_.is_file(needs.loader)) {
      add_field(needs.loader, files_.library_digest(needs.loader));
      set_default_folders(needs.loader);
    }
    if (contains(join(library_path_, ":"), "$"))
      obstacle = "LD_LIBRARY_PATH uses a variable of the loader's";
    Words folders;
    for (const std::string& folder : library_path_)
      add_folder(folder, folders);
    visited_.clear();
    for (const std::string& name : preloaded_)
      add_library(name, needs, folders);
    // A plug-in may count on a library that its program has loaded, and a foreign program on its emulator.
    if (!add_needs(path, folders) && files_.is_file(needs.loader) && obstacle.empty())
      obstacle = format_text("a library of {} is not where we look for it", path);
  }

  std::string obstacle;

private:
  void add_field(const std::string& path, const std::string& digest) {
    if (added_.insert(path).second)
      fingerprint_.emplace_back(path, digest);
  }

  void set_default_folders(const std::string& loader) {
    default_folders_ = {files_.folder_behind_link(loader), "/lib", "/usr/lib", "/lib64", "/usr/lib64"};
    const std::string name = path_text(to_path(loader).stem().stem());
    reads_cache_ = !name.starts_with("ld-musl");
    if (!reads_cache_) {
      append(default_folders_, tokens_of(files_.text(format_text("/etc/{}.path", name)), ":\n"));
      default_folders_.emplace_back("/usr/local/lib");
    }
  }

  /// glibc prefers the subfolders for the CPU at hand.
  void add_folder(const std::string& folder, Words& folders, int depth = 0) {
    if (!is_absolute_path(folder) || files_.state(folder).kind != FileState::Kind::folder)
      return;
    const std::string real = files_.real_folder(folder);
    if (has_word(folders, real))
      return;
    folders.push_back(real);
    Words subfolders{"glibc-hwcaps", "tls", "haswell", "avx512_1", "x86_64", "aarch64", "atomics"};
    if (folder.ends_with("/glibc-hwcaps"))
      subfolders = {"x86-64-v2", "x86-64-v3", "x86-64-v4", "power9", "power10", "z13", "z14", "z15", "z16"};
    if (depth < deepest_cpu_folder)
      for (const std::string& name : subfolders)
        add_folder(real + "/" + name, folders, depth + 1);
  }

  /// `folders` come from the files that loaded this one. Returns whether each library was found.
  bool add_needs(const std::string& path, Words folders) {
    const ElfNeeds& needs = files_.format(path).needs;
    if (!needs.run_paths.empty()) {
      const auto run_folders = run_path_folders(needs, {folder_of(path), files_.folder_behind_link(path)});
      if (!run_folders)
        obstacle = format_text("the run path of {} is not followed", path);
      for (const std::string& folder : run_folders.value_or(Words{}))
        add_folder(folder, folders);
    }
    bool found_all = true;
    for (const std::string& name : needs.libraries)
      found_all = add_library(name, needs, folders) && found_all;
    return found_all;
  }

  bool add_library(const std::string& name, const ElfNeeds& user, const Words& folders) {
    if (contains(name, "/"))
      return is_absolute_path(name) && add_candidate(name, user, folders);
    bool found = false;
    for (const std::string& folder : folders)
      found = add_candidate(folder + "/" + name, user, folders) || found;
    const auto [cached, is_new] = cached_paths_.try_emplace(name);
    if (is_new)
      cached->second = paths_in_loader_cache(files_.text("/etc/ld.so.cache"), name);
    bool is_cached = false;
    for (const std::string& path : cached->second)
      is_cached = add_candidate(path, user, folders) || is_cached;
    if (is_cached && reads_cache_)
      return true;
    for (const std::string& folder : default_folders_)
      found = add_candidate(folder + "/" + name, user, folders) || found;
    return found || is_cached;
  }

  /// Returns whether the loader would take it.
  bool add_candidate(const std::string& path, const ElfNeeds& user, const Words& folders) {
    if (!files_.is_file(path))
      return false;
    const FileFormat& format = files_.format(path);
    if (format.kind == FileFormat::Kind::elf && format.needs.machine != user.machine) {
      add_field(path, "foreign");
      return false;
    }
    add_field(path, files_.library_digest(path));
    if (visited_.insert(path).second)
      add_needs(path, folders);
    return true;
  }

  FileObserver& files_;
  Fingerprint& fingerprint_;
  Words library_path_, preloaded_;
  Words default_folders_;
  bool reads_cache_ = true; ///< musl's loader does not.
  std::map<std::string, Words> cached_paths_;
  std::set<std::string> added_;
  std::set<std::string> visited_; ///< For the present program.
};

} // namespace

std::string add_tool_libraries(const Words& programs, const Environment& environment, FileObserver& files,
                               Fingerprint& fingerprint) {
  if (programs.empty())
    return "";
  LibraryWalk walk(environment, files, fingerprint);
  for (const std::string& path : programs)
    walk.add_program(path);
  return walk.obstacle;
}

} // namespace buildprobe
