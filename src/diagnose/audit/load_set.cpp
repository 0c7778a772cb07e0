// Imitates each loader's search for a dependency, since `ldd` runs the target's own loader and so cannot serve another
// target. The folders are tried in this order, with those of --library-dir just before the variable:
//
//   ELF     DT_RPATH of the file and of those that loaded it, LD_LIBRARY_PATH, DT_RUNPATH, ld.so.conf, the usual
//   folders Mach-O  DYLD_LIBRARY_PATH, then the install name with @rpath and its kin expanded PE      the folders of
//   the file and of the first one named, then PATH, or WINEPATH on another host
//
// Last of all it looks beside the file. A library that is found only there is still checked, and gets a note.
#include "diagnose/audit/load_set.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/host.hpp"
#include "diagnose/audit/listings.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string real_path_of(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::canonical(to_path(path), error);
  if (error)
    return path;
  return path_text(real);
}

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

Words configured_elf_folders(const std::string& sysroot) {
  Words files{sysroot + "/etc/ld.so.conf"};
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(to_path(sysroot + "/etc/ld.so.conf.d"), error))
    if (entry.path().extension() == ".conf")
      files.push_back(path_text(entry.path()));
  std::sort(files.begin() + 1, files.end());
  Words folders;
  for (const std::string& file : files) {
    const std::string text = read_file(to_path(file)).value_or("");
    for (const std::string_view line : split_lines(text))
      if (trim(line).starts_with('/'))
        folders.push_back(sysroot + std::string(trim(line.substr(0, line.find('#')))));
  }
  return folders;
}

Words system_elf_folders(const std::string& arch, const std::string& sysroot) {
  const std::string cpu = arch == "x86" ? "i386" : replace_all(arch, "ppc", "powerpc");
  Words folders = configured_elf_folders(sysroot);
  for (const char* system : {"-linux-gnu", "-linux-gnueabihf", "-linux-musl"})
    append(folders,
           {format_text("{}/lib/{}{}", sysroot, cpu, system), format_text("{}/usr/lib/{}{}", sysroot, cpu, system),
            format_text("{}/usr/{}{}/lib", sysroot, cpu, system)});
  for (const char* folder : {"/lib64", "/usr/lib64", "/lib", "/usr/lib", "/usr/lib32"})
    folders.push_back(sysroot + folder);
  return folders;
}

bool lies_in_system(const std::string& path, const std::string& sysroot) {
  const std::string real = real_path_of(path);
  const std::string root = sysroot.empty() ? "" : real_path_of(sysroot);
  std::string_view inside = real;
  if (inside.starts_with(root))
    inside.remove_prefix(root.size());
  return starts_with_any(inside, {"/lib/", "/lib64/", "/usr/lib", "/usr/bin/", "/bin/", "/System/"}) ||
         glob_matches("/usr/*-*-*/lib/*", inside) || glob_matches("?:/windows/*", to_lower(inside));
}

/// Whether the loader takes a file that it has loaded for the dependency `name`, without a search.
bool answers_to_name(const Binary& binary, const std::string& name) {
  if (binary.format == BinaryFormat::pe)
    return to_lower(leaf_name(binary.path)) == to_lower(name);
  if (binary.name.empty())
    return leaf_name(binary.path) == name;
  return binary.name == name;
}

class DependencySearch {
public:
  DependencySearch(LoadSet& set, BinaryTools& tools, const SearchOptions& options)
      : set_(set), tools_(tools), options_(options), format_(set.front().binary.format),
        arch_(set.front().binary.arch) {
    if (format_ == BinaryFormat::elf)
      system_folders_ = system_elf_folders(arch_, options.sysroot);
  }

  const Loaded* find(const std::string& name, Loaded& user) {
    if (const Loaded* loaded = already_loaded(name))
      return loaded;
    for (const std::string& path : candidates(name, user))
      if (const Loaded* loaded = load(path, user))
        return loaded;
    const Loaded* beside = load(format_text("{}/{}", origin_of(user.binary), leaf_name(name)), user);
    if (beside != nullptr)
      user.found_only_beside.push_back(name);
    return beside;
  }

private:
  const Loaded* already_loaded(const std::string& name) const {
    for (const Loaded& loaded : set_)
      if (answers_to_name(loaded.binary, name))
        return &loaded;
    return nullptr;
  }

  std::string expanded(std::string path, const Loaded& owner) const {
    if (path.starts_with('/'))
      return options_.sysroot + path;
    for (const char* token : {"${ORIGIN}", "$ORIGIN", "@loader_path"})
      path = replace_all(path, token, origin_of(owner.binary));
    const auto program =
        std::find_if(set_.begin(), set_.end(), [](const Loaded& one) { return one.binary.is_program; });
    const Loaded& executable = program == set_.end() ? owner : *program;
    return replace_all(path, "@executable_path", origin_of(executable.binary));
  }

  Words inherited_folders(const Loaded& user) const {
    Words folders;
    const auto add = [&](const Loaded& owner) {
      for (const std::string& folder : owner.binary.inherited_search_path)
        folders.push_back(expanded(folder, owner));
    };
    if (!user.binary.own_search_path.empty())
      return folders;
    for (const Loaded* owner = &user; owner != nullptr; owner = owner->parent)
      add(*owner);
    for (const Loaded& loaded : set_)
      if (loaded.binary.is_program)
        add(loaded);
    return folders;
  }

  Words elf_folders(const Loaded& user) const {
    Words folders = concat(inherited_folders(user), options_.library_folders);
    append(folders, folders_in_variable("LD_LIBRARY_PATH"));
    for (const std::string& folder : user.binary.own_search_path)
      folders.push_back(expanded(folder, user));
    return concat(folders, system_folders_);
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

  Words candidates(const std::string& name, const Loaded& user) const {
    if (format_ == BinaryFormat::pe)
      return pe_candidates(name, user);
    Words paths;
    const auto add = [&](const Words& folders, const std::string& file) {
      for (const std::string& folder : folders)
        paths.push_back(format_text("{}/{}", folder, file));
    };
    if (format_ == BinaryFormat::mach_o)
      add(concat(options_.library_folders, folders_in_variable("DYLD_LIBRARY_PATH")), leaf_name(name));
    if (name.starts_with("@rpath/"))
      add(inherited_folders(user), name.substr(name.find('/') + 1));
    else if (format_ == BinaryFormat::mach_o || contains(name, "/"))
      paths.push_back(expanded(name, user));
    else
      add(elf_folders(user), name);
    return paths;
  }

  const Loaded* load(const std::string& path, const Loaded& user) {
    if (sniff_format(path) != format_)
      return nullptr;
    for (const Loaded& loaded : set_)
      if (real_path_of(loaded.binary.path) == real_path_of(path))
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
  Words system_folders_;
};

} // namespace

void load_dependencies(LoadSet& set, BinaryTools& tools, const SearchOptions& options) {
  for (Loaded& root : set)
    root.is_system = lies_in_system(root.binary.path, options.sysroot);
  DependencySearch search(set, tools, options);
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows as it is walked.
  for (std::size_t index = 0; index < set.size(); ++index)
    for (const Dependency& dependency : set[index].binary.dependencies)
      set[index].found[dependency.name] = search.find(dependency.name, set[index]);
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
