// Imitates each loader's search for a dependency, since `ldd` runs the target's own loader and so cannot serve another
// target. The folders are tried in this order, with those of --library-dir just before the variable:
//
// - glibc: DT_RPATH of the file and of those that loaded it, LD_LIBRARY_PATH, the file's own DT_RUNPATH, ld.so.cache,
//   the default folders.
// - musl: LD_LIBRARY_PATH, either run path of the file and of those that loaded it, the default folders.
// - Mach-O: DYLD_LIBRARY_PATH, then the install name with @rpath and its kin expanded.
// - PE: the folders of the file and of the first one named, then PATH, or WINEPATH on another host.
//
// Then it looks where the user may have expected the loader to. A library from there is checked too, and is a `Miss`.
#include "diagnose/audit/load_set.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/host.hpp"
#include "diagnose/audit/elf_image.hpp"
#include "diagnose/audit/elf_loader.hpp"
#include "diagnose/audit/listings.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The loader follows links for a program, and takes a library by the path that it found.
std::string origin_of(const Binary& binary) {
  const std::string path = binary.is_program ? real_path_of(binary.path) : binary.path;
  const fs::path folder = to_path(path).parent_path();
  if (folder.empty())
    return ".";
  return path_text(folder);
}

Words folders_in_variable(const std::string& name) {
  const std::string value = environment_variable(name).value_or("");
  if (value.empty())
    return {};
  return split_search_path(value);
}

bool lies_in_system(const std::string& path, const std::string& sysroot) {
  const std::string real = real_path_of(path);
  const std::string root = sysroot.empty() ? "" : real_path_of(sysroot);
  std::string_view inside = real;
  if (inside.starts_with(root))
    inside.remove_prefix(root.size());
  return starts_with_any(inside, {"/lib/", "/lib32/", "/lib64/", "/usr/lib", "/usr/bin/", "/bin/", "/System/"}) ||
         glob_matches("/usr/*-*-*/lib/*", inside) || glob_matches("?:/windows/*", to_lower(inside));
}

/// Whether the loader takes a file that it has loaded for the dependency `name`, without a search.
bool answers_to_name(const Loaded& loaded, const std::string& name) {
  const Binary& binary = loaded.binary;
  if (binary.format == BinaryFormat::pe)
    return to_lower(leaf_name(binary.path)) == to_lower(name);
  if (!binary.name.empty())
    return binary.name == name;
  // To name a library on the command line is to say that it will be found.
  return loaded.parent == nullptr && leaf_name(binary.path) == name;
}

class DependencySearch {
public:
  DependencySearch(LoadSet& set, BinaryTools& tools, const SearchOptions& options)
      : set_(set), tools_(tools), options_(options), format_(set.front().binary.format),
        arch_(set.front().binary.arch) {
    const auto program =
        std::find_if(set_.begin(), set_.end(), [](const Loaded& one) { return one.binary.is_program; });
    if (program != set_.end())
      program_ = &*program;
    if (format_ != BinaryFormat::elf)
      return;
    elf_.emplace(main_file().binary, options);
    if (program != set_.end())
      program->interpreter = elf_->interpreter_state();
  }

  const Loaded* find(const std::string& name, Loaded& user) {
    if (const Loaded* loaded = already_loaded(name))
      return loaded;
    const Loaded* found = search(name, user);
    // A name with $ORIGIN means another file to each user.
    if (elf_ && found != nullptr && !contains(name, "$"))
      requested_.emplace(name, found);
    return found;
  }

  bool depends_on_cpu() const { return elf_ && elf_->depends_on_cpu(); }

private:
  const Loaded& main_file() const { return program_ != nullptr ? *program_ : set_.front(); }

  const Loaded* already_loaded(const std::string& name) const {
    if (const auto earlier = requested_.find(name); earlier != requested_.end())
      return earlier->second;
    for (const Loaded& loaded : set_)
      if (answers_to_name(loaded, name))
        return &loaded;
    return nullptr;
  }

  const Loaded* search(const std::string& name, Loaded& user) {
    if (elf_ && elf_->stands_for(name))
      if (const Loaded* loader = load(elf_->path(), user))
        return loader;
    for (const std::string& path : candidates(name, user)) {
      if (elf_ && elf_->stops_at(path)) {
        user.misses[name] = {Miss::Cause::no_library_first, path};
        return nullptr;
      }
      if (const Loaded* loaded = load(path, user))
        return loaded;
    }
    std::vector<Miss> misses;
    if (elf_ && !contains(name, "/")) {
      for (const std::string& path : elf_->system_candidates(name, user.binary.shuns_default_folders))
        if (const Loaded* loaded = load(path, user))
          return loaded;
      misses = elf_->possible_misses(name);
    }
    misses.push_back({Miss::Cause::only_beside, format_text("{}/{}", origin_of(user.binary), leaf_name(name))});
    for (const Miss& miss : misses)
      if (const Loaded* loaded = load(miss.path, user)) {
        user.misses[name] = miss;
        return loaded;
      }
    return nullptr;
  }

  std::string expanded(const std::string& path, const Loaded& owner) {
    const std::string root = path.starts_with('/') ? options_.sysroot : "";
    if (elf_)
      return root + elf_->expand_tokens(path, origin_of(owner.binary));
    const Loaded& executable = program_ != nullptr ? *program_ : owner;
    return root + replace_all(replace_all(path, "@loader_path", origin_of(owner.binary)), "@executable_path",
                              origin_of(executable.binary));
  }

  Words expanded(const Words& folders, const Loaded& owner) {
    Words paths;
    for (const std::string& folder : folders)
      paths.push_back(expanded(folder, owner));
    return paths;
  }

  Words inherited_folders(const Loaded& user) {
    Words folders;
    const auto add = [&](const Loaded& owner) {
      append(folders, expanded(owner.binary.inherited_search_path, owner));
      if (elf_ && elf_->is_musl())
        append(folders, expanded(owner.binary.own_search_path.value_or(Words{}), owner));
    };
    for (const Loaded* owner = &user; owner != nullptr; owner = owner->parent)
      add(*owner);
    if (program_ != nullptr)
      add(*program_);
    return folders;
  }

  /// Those that come before the system's.
  Words elf_folders(const Loaded& user) {
    const Words given = concat(options_.library_folders, elf_->library_path(origin_of(main_file().binary)));
    if (elf_->is_musl())
      return concat(given, inherited_folders(user));
    if (user.binary.own_search_path)
      return concat(given, expanded(*user.binary.own_search_path, user));
    return concat(inherited_folders(user), given);
  }

  /// Windows ignores case, and the machine that audits may not.
  Words pe_candidates(const std::string& name, const Loaded& user) const {
    Words folders = concat({origin_of(user.binary), origin_of(set_.front().binary)}, options_.library_folders);
    const char* variable = host_os() == "windows" ? "PATH" : "WINEPATH";
    if (!is_system_library(name, format_))
      append(folders, folders_in_variable(variable));
    Words paths;
    std::error_code error;
    for (const std::string& folder : folders)
      for (const auto& entry : fs::directory_iterator(to_path(folder), error))
        if (to_lower(path_text(entry.path().filename())) == to_lower(name))
          paths.push_back(path_text(entry.path()));
    return paths;
  }

  Words candidates(const std::string& name, const Loaded& user) {
    if (format_ == BinaryFormat::pe)
      return pe_candidates(name, user);
    if (elf_ && contains(name, "/"))
      return {expanded(name, user)};
    if (elf_)
      return elf_->candidates_in(elf_folders(user), name);
    Words paths;
    const auto add = [&](const Words& folders, const std::string& file) {
      for (const std::string& folder : folders)
        paths.push_back(format_text("{}/{}", folder, file));
    };
    add(concat(options_.library_folders, folders_in_variable("DYLD_LIBRARY_PATH")), leaf_name(name));
    if (name.starts_with("@rpath/"))
      add(inherited_folders(user), name.substr(name.find('/') + 1));
    else
      paths.push_back(expanded(name, user));
    return paths;
  }

  const Loaded* load(const std::string& path, const Loaded& user) {
    if (sniff_format(path) != format_ || (elf_ && elf_arch(leading_bytes(path)) != arch_))
      return nullptr;
    std::error_code error;
    for (const Loaded& loaded : set_)
      if (fs::equivalent(to_path(loaded.binary.path), to_path(path), error))
        return &loaded;
    for (Binary& binary : tools_.read(path))
      if (binary.arch == arch_)
        return &set_.emplace_back(
            Loaded{.binary = std::move(binary), .is_system = lies_in_system(path, options_.sysroot), .parent = &user});
    return nullptr;
  }

  LoadSet& set_;
  BinaryTools& tools_;
  const SearchOptions& options_;
  BinaryFormat format_;
  std::string arch_;
  const Loaded* program_ = nullptr;
  std::optional<ElfLoader> elf_;
  /// glibc knows a library by each name that it was loaded for, whatever its soname.
  std::map<std::string, const Loaded*> requested_;
};

} // namespace

bool load_dependencies(LoadSet& set, BinaryTools& tools, const SearchOptions& options) {
  std::vector<Loaded*> roots;
  for (Loaded& root : set) {
    root.is_system = lies_in_system(root.binary.path, options.sysroot);
    roots.push_back(&root);
  }
  // A program has all its libraries before it opens a plug-in.
  std::stable_partition(roots.begin(), roots.end(), [](const Loaded* root) { return root->binary.is_program; });
  DependencySearch search(set, tools, options);
  const auto load_for = [&](Loaded& user) {
    for (const Dependency& dependency : user.binary.dependencies)
      user.found[dependency.name] = search.find(dependency.name, user);
  };
  std::size_t next = set.size();
  for (Loaded* root : roots)
    for (load_for(*root); next < set.size(); ++next)
      load_for(set[next]);
  return search.depends_on_cpu();
}

bool is_system_library(const std::string& name, BinaryFormat format) {
  if (format == BinaryFormat::mach_o)
    return starts_with_any(name, {"/usr/lib/", "/System/"});
  static const Words elf = split_words("ld-*.so* ld.so* ld64.so* libc.so* libc.musl-* libm.so* libmvec.so* libdl.so* "
                                       "librt.so* libpthread.so* libthr.so* "
                                       "libutil.so* libresolv.so* libgcc_s.so* libstdc++.so* libc++.so* libatomic.so* "
                                       "libgomp.so* liblog.so libandroid.so "
                                       "libcuda.so* libnvidia-* libGL.so* libEGL.so* libOpenCL.so* libvulkan.so*");
  static const Words pe = split_words(
      "api-ms-* ext-ms-* kernel32.* kernelbase.* ntdll.* msvcrt.* ucrtbase*.dll vcruntime* msvcp* vcomp* concrt* "
      "advapi32.* user32.* gdi32.* shell32.* shlwapi.* ole32.* oleaut32.* ws2_32.* wsock32.* mswsock.* bcrypt* "
      "ncrypt.* "
      "crypt32.* secur32.* psapi.* dbghelp.* iphlpapi.* userenv.* version.* winmm.* winhttp.* wininet.* comctl32.* "
      "comdlg32.* rpcrt4.* setupapi.* cfgmgr32.* imm32.* netapi32.* powrprof.* pdh.* opengl32.* d3d* dxgi.* dwmapi.* "
      "uxtheme.* nvcuda.* libgcc_s_* libstdc++-* libwinpthread-* libgomp-1.* libatomic-* libssp-* libquadmath-*");
  const std::string key = format == BinaryFormat::pe ? to_lower(name) : leaf_name(name);
  const Words& patterns = format == BinaryFormat::pe ? pe : elf;
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const std::string& glob) { return glob_matches(glob, key); });
}

} // namespace buildprobe
