#include "diagnose/audit/elf_loader.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "cache/loader_settings.hpp"
#include "diagnose/audit/elf_image.hpp"
#include "diagnose/audit/listings.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

bool is_present(const std::string& path) { return file_state(path).kind != FileState::Kind::absent; }

Words configured_elf_folders(const std::string& sysroot) {
  Words files;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(to_path(sysroot + "/etc/ld.so.conf.d"), error))
    if (entry.path().extension() == ".conf")
      files.push_back(path_text(entry.path()));
  std::sort(files.begin(), files.end());
  files.push_back(sysroot + "/etc/ld.so.conf");
  Words folders;
  for (const std::string& file : files) {
    const std::string text = read_file(to_path(file)).value_or("");
    for (const std::string_view line : split_lines(text))
      if (trim(line).starts_with('/'))
        folders.push_back(sysroot + std::string(trim(line.substr(0, line.find('#')))));
  }
  return folders;
}

/// Those of the usual distributions, and of Debian's cross compilers.
Words default_elf_folders(const std::string& arch, const std::string& sysroot, bool is_musl) {
  Words cpus{replace_all(arch, "ppc", "powerpc")};
  if (arch == "x86")
    cpus = {"i386", "i686"};
  Words folders;
  for (const std::string& cpu : cpus)
    for (const std::string& system : is_musl ? Words{"musl"} : Words{"gnu", "gnueabihf"})
      for (const char* pattern : {"/lib/TRIPLE", "/usr/lib/TRIPLE", "/usr/TRIPLE/lib"})
        folders.push_back(sysroot + replace_all(pattern, "TRIPLE", format_text("{}-linux-{}", cpu, system)));
  for (const char* folder : {"/lib64", "/usr/lib64", "/lib", "/usr/lib", "/usr/lib32"})
    folders.push_back(sysroot + folder);
  if (is_musl)
    folders.push_back(sysroot + "/usr/local/lib");
  return folders;
}

/// Until 2.36, glibc also tried every selection of these parts, such as tls/haswell/x86_64 and tls/x86_64.
Words legacy_subfolders(const CpuKind& cpu) {
  const Words parts = concat({"tls", cpu.platform}, cpu.capabilities);
  Words subfolders{""};
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    Words longer;
    for (const std::string& rest : subfolders)
      longer.push_back(format_text("{}/{}", *part, rest));
    subfolders = concat(longer, subfolders);
  }
  subfolders.pop_back();
  return subfolders;
}

/// Each ends in a slash. A loader's messages tell which kinds it knows; one that we cannot read is taken for a new one.
Words subfolders_for(const CpuKind& cpu, const std::optional<std::string>& loader) {
  const bool knows_levels = !loader || contains(*loader, "glibc-hwcaps");
  Words subfolders;
  if (knows_levels)
    for (const std::string& level : cpu.levels)
      subfolders.push_back(format_text("glibc-hwcaps/{}/", level));
  if (!knows_levels || (loader && contains(*loader, "Legacy HWCAP")))
    append_new(subfolders, legacy_subfolders(cpu));
  return subfolders;
}

/// One kind for each level, which also searches the folders of those after it. The last level has no folder.
std::vector<CpuKind> kinds_by_level(const Words& levels) {
  std::vector<CpuKind> kinds;
  for (auto level = levels.begin(); level != levels.end(); ++level)
    kinds.push_back({.name = *level, .platform = *level, .levels = Words(level, levels.end() - 1)});
  return kinds;
}

} // namespace

std::vector<CpuKind> cpu_kinds(const std::string& arch) {
  if (arch == "ppc64le")
    return kinds_by_level({"power10", "power9", "power8"});
  if (arch == "s390x")
    return kinds_by_level({"z16", "z15", "z14", "z13", "zEC12"});
  if (arch == "x86")
    return {{.name = arch, .platform = "i686"}};
  if (arch == "arm")
    return {{.name = arch, .platform = "v7l"}};
  if (arch != "x86_64")
    return {{.name = arch, .platform = arch}};
  std::vector<CpuKind> kinds = kinds_by_level({"x86-64-v4", "x86-64-v3", "x86-64-v2", "x86-64"});
  for (CpuKind& kind : kinds) {
    kind.platform = arch;
    kind.capabilities = {arch};
  }
  const CpuKind intel{"Intel's Haswell and later", "haswell", kinds[1].levels, {arch}};
  kinds.insert(kinds.begin() + 1, intel);
  return kinds;
}

std::string real_path_of(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::canonical(to_path(path), error);
  if (error)
    return path;
  return path_text(real);
}

ElfLoader::ElfLoader(const Binary& main_file, const SearchOptions& options)
    : arch_(main_file.arch), sysroot_(options.sysroot), library_(c_library_of(main_file)),
      cpu_(cpu_kinds(arch_).at(options.cpu)), default_folders_(default_elf_folders(arch_, sysroot_, is_musl())) {
  if (!main_file.interpreter.empty())
    find_interpreter(main_file.interpreter);
  if (is_musl()) {
    const std::string name = format_text("ld-musl-{}", replace_all(arch_ + ".", "x86.", "i386."));
    if (main_file.interpreter.empty())
      path_ = first_for_arch(default_folders_, name + "so.1");
    if (const auto listed = read_file(to_path(format_text("{}/etc/{}path", sysroot_, name)))) {
      default_folders_.clear();
      for (const std::string& folder : tokens_of(*listed, ":\n"))
        default_folders_.push_back(sysroot_ + folder);
    }
    return;
  }
  configured_folders_ = configured_elf_folders(sysroot_);
  if (library_ == CLibrary::glibc)
    learn_from_glibc();
}

ElfLoader::CLibrary ElfLoader::c_library_of(const Binary& binary) {
  if (leaf_name(binary.interpreter).starts_with("ld-musl-"))
    return CLibrary::musl;
  for (const Dependency& dependency : binary.dependencies) {
    if (dependency.name.starts_with("libc.musl-"))
      return CLibrary::musl;
    // Android's and the BSDs'.
    if (dependency.name.starts_with("libc.so") && !dependency.name.starts_with("libc.so.6"))
      return CLibrary::other;
  }
  return CLibrary::glibc;
}

std::string ElfLoader::first_for_arch(const Words& folders, const std::string& name) const {
  for (const std::string& folder : folders)
    if (std::string path = format_text("{}/{}", folder, name); elf_arch(leading_bytes(path)) == arch_)
      return path;
  return "";
}

/// The kernel takes the path as it is. But of another system we have at best a part, whose links may lead outside it.
void ElfLoader::find_interpreter(const std::string& interpreter) {
  const std::string path = (interpreter.starts_with('/') ? sysroot_ : "") + interpreter;
  const bool is_for_here =
      sysroot_.empty() && host_os() == "linux" && arch_ == host_arch() && library_ != CLibrary::other;
  if (elf_arch(leading_bytes(path)) == arch_ && (!is_for_here || file_state(path).executable)) {
    path_ = path;
  } else if (is_for_here) {
    interpreter_state_ = is_present(path) ? Loaded::Interpreter::unusable : Loaded::Interpreter::absent;
  } else {
    path_ = first_for_arch(default_folders_, leaf_name(interpreter));
    const bool has_c_library = !first_for_arch(default_folders_, "libc.so.6").empty();
    if (path_.empty() && !sysroot_.empty() && library_ == CLibrary::glibc && has_c_library)
      interpreter_state_ = Loaded::Interpreter::absent;
    else if (path_.empty())
      interpreter_state_ = Loaded::Interpreter::of_another_system;
  }
}

/// A loader has the folder of its own C library built in, both as a default folder and as $LIB.
void ElfLoader::learn_from_glibc() {
  cache_ = read_file(to_path(sysroot_ + "/etc/ld.so.cache"));
  std::string c_library = first_for_arch(default_folders_, "libc.so.6");
  if (!path_.empty()) {
    const std::string folder = folder_of(real_path_of(path_));
    const std::string own = first_for_arch({folder}, "libc.so.6");
    if (!own.empty() && real_path_of(own) != real_path_of(c_library)) {
      c_library = own;
      default_folders_.insert(default_folders_.begin(), folder);
      configured_folders_.clear();
      cache_.reset(); // A loader under another prefix has its cache there too.
    }
  }
  if (!c_library.empty()) {
    const fs::path folder = to_path(real_path_of(c_library)).parent_path();
    lib_token_ = path_text(folder.filename());
    for (const fs::path& part : {folder.parent_path().filename(), folder.filename()})
      if (contains(path_text(part), "-linux-gnu") && sysroot_.find(path_text(part)) == std::string::npos)
        lib_token_ = "lib/" + path_text(part);
    if (path_.empty()) {
      PartReader reader(c_library);
      path_ = first_for_arch(concat({path_text(folder)}, default_folders_), leaf_name(format_of(reader).needs.loader));
    }
  }
  const std::optional<std::string> loader = read_file(to_path(path_));
  subfolders_ = subfolders_for(cpu_, loader);
  for (const CpuKind& kind : cpu_kinds(arch_))
    append_new(other_subfolders_, subfolders_for(kind, loader));
  std::erase_if(other_subfolders_, [&](const std::string& name) { return has_word(subfolders_, name); });
}

bool ElfLoader::stands_for(const std::string& name) const {
  if (is_musl())
    return starts_with_any(name, {"libc.", "libm.", "libdl.", "librt.", "libpthread.", "libutil.", "libxnet."});
  return !path_.empty() && name == leaf_name(path_);
}

std::string ElfLoader::expand_tokens(std::string_view text, const std::string& origin) {
  const std::map<std::string_view, std::string_view> values{
      {"ORIGIN", origin}, {"LIB", lib_token_}, {"PLATFORM", cpu_.platform}};
  const std::vector<std::string_view> parts = split(text, '$');
  std::string expanded(parts.front());
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    std::string_view token =
        part->substr(0, part->find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"));
    std::size_t length = token.size();
    if (const std::size_t close = part->find('}'); part->starts_with('{') && close != std::string_view::npos) {
      token = part->substr(1, close - 1);
      length = close + 1;
    }
    if (values.contains(token) && (token == "ORIGIN" || !is_musl()))
      expanded += format_text("{}{}", values.at(token), part->substr(length));
    else
      expanded += format_text("${}", *part);
    depends_on_cpu_ = depends_on_cpu_ || token == "PLATFORM";
  }
  return expanded;
}

Words ElfLoader::library_path(const std::string& origin) {
  std::string value = environment_variable("LD_LIBRARY_PATH").value_or("");
  if (value.empty())
    return {};
  if (host_os() != "windows")
    value = replace_all(value, ";", ":");
  return split_search_path(expand_tokens(value, origin));
}

Words ElfLoader::candidates_in(const Words& folders, const std::string& name) {
  Words paths;
  for (const std::string& folder : folders) {
    if (!is_present(folder))
      continue;
    const auto path_in = [&](const std::string& subfolder) { return format_text("{}/{}{}", folder, subfolder, name); };
    for (const std::string& subfolder : other_subfolders_)
      depends_on_cpu_ = depends_on_cpu_ || is_present(path_in(subfolder));
    for (const std::string& subfolder : concat(subfolders_, {""}))
      if (is_present(path_in(subfolder))) {
        paths.push_back(path_in(subfolder));
        depends_on_cpu_ = depends_on_cpu_ || !subfolder.empty();
      }
  }
  return paths;
}

Words ElfLoader::system_candidates(const std::string& name, bool shuns_default_folders) {
  // ldconfig fills the cache in the order of its folders. Without a cache, it is taken to be run before the program.
  Words paths = candidates_in(configured_folders_, name);
  if (cache_) {
    Words cached;
    for (const std::string& path : paths_in_loader_cache(*cache_, name))
      cached.push_back(sysroot_ + path);
    std::erase_if(paths, [&](const std::string& path) { return !has_word(cached, path); });
    std::erase_if(cached, [](const std::string& path) { return contains(path, "/glibc-hwcaps/"); });
    append_new(paths, cached);
  }
  if (!shuns_default_folders || is_musl())
    return concat(paths, candidates_in(default_folders_, name));
  std::erase_if(paths, [&](const std::string& path) {
    return std::any_of(default_folders_.begin(), default_folders_.end(),
                       [&](const std::string& folder) { return path.starts_with(folder + "/"); });
  });
  return paths;
}

std::vector<Miss> ElfLoader::possible_misses(const std::string& name) {
  std::vector<Miss> misses;
  for (const std::string& path : system_candidates(name, false))
    misses.push_back({Miss::Cause::folder_shunned, path});
  for (const std::string& path : candidates_in(configured_folders_, name))
    misses.push_back({Miss::Cause::not_in_cache, path});
  return misses;
}

bool ElfLoader::stops_at(const std::string& path) const {
  if (library_ != CLibrary::glibc || !is_present(path))
    return false;
  const std::string arch = elf_arch(leading_bytes(path));
  return arch.empty() || (arch == arch_ && ElfImage(path).is_program());
}

} // namespace buildprobe
