#include "cache/binary_closure.hpp"

#include "base/elf.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"

#include <set>

namespace buildprobe {
namespace {

constexpr std::size_t longest_script = 64 << 10;

Words tokens_of(std::string_view text, std::string_view separators) {
  Words tokens;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    tokens.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return tokens;
}

void add_variable(const std::string& name, Fingerprint& fingerprint) {
  if (const auto value = environment_variable(name))
    fingerprint.emplace_back("$" + name, Hasher().add(name).add(*value).digest());
}

void add_tool_once(const std::string& path, FileObserver& files, Fingerprint& fingerprint,
                   std::set<std::string>& seen) {
  if (!files.is_file(path) || !seen.insert(path).second)
    return;
  fingerprint.emplace_back(path, files.digest(path));
  if (read_part(path, 0, 2) != "#!")
    return;
  const std::string script = read_part(path, 0, longest_script);
  for (std::size_t at = script.find('$'); at != std::string::npos; at = script.find('$', at + 1)) {
    const Words name = tokens_of(std::string_view(script).substr(at + 1, 100), "{}\"'/:;,.-=+#%()[]$ \t\n");
    if (!name.empty() && is_identifier(name[0]) && !is_one_of(name[0], {"PWD", "TMPDIR"}) &&
        seen.insert("$" + name[0]).second)
      add_variable(name[0], fingerprint);
  }
  // The files of a script that writes any may be its logs, which would make every entry a miss.
  const std::string redirections =
      replace_all(replace_all(replace_all(script, ">&", ""), ">/dev/null", ""), "> /dev/null", "");
  const bool only_reads = !contains_any(redirections, {">", "tee ", "touch "});
  for (const std::string& token : tokens_of(script, "\"'`;|&()<>={}! \t\r\n")) {
    const std::optional<fs::path> on_path = contains(token, "/") ? std::nullopt : find_program(token);
    const std::string beside = folder_of(path) + "/" + token.substr(token.rfind('/') + 1);
    for (const std::string& named : {token.starts_with('/') ? token : on_path ? path_text(*on_path) : "", beside})
      if (!named.empty() && (only_reads || file_state(named).executable))
        add_tool_once(named, files, fingerprint, seen);
  }
}

class LinkWalk {
public:
  LinkWalk(const Words& folders, std::string os, FileObserver& files, Fingerprint& fingerprint)
      : os_(std::move(os)), files_(files), fingerprint_(fingerprint) {
    for (const std::string& folder : folders)
      if (files.state(folder).kind == FileState::Kind::folder)
        append_new(folders_, {files.real_folder(folder)});
  }

  void add_library(const std::string& name) {
    if (name.starts_with(':'))
      return add_named(name.substr(1), {});
    Words names{"lib" + name + ".a"};
    if (os_ == "windows")
      append(names, {"lib" + name + ".dll.a", name + ".dll.a", name + ".lib", "lib" + name + ".lib",
                     "lib" + name + ".dll", name + ".dll"});
    else if (is_one_of(os_, {"macos", "ios"}))
      append(names, {"lib" + name + ".tbd", "lib" + name + ".dylib"});
    else
      names.push_back("lib" + name + ".so");
    for (const std::string& file : names)
      add_named(file, {});
  }

  void add_named(const std::string& name, const Words& more_folders) {
    if (to_path(name).is_absolute())
      return add_file(name);
    for (const std::string& folder : concat(folders_, more_folders))
      add_file(folder + "/" + name);
  }

  void add_file(const std::string& path) {
    if (!files_.is_file(path) || !seen_.insert(path).second)
      return;
    fingerprint_.emplace_back(path, files_.digest(path));
    if (path.ends_with(".o") || path.ends_with(".tbd"))
      return;
    const std::string head = read_part(path, 0, 64);
    if (head.starts_with("!<thin>")) {
      transparent = false;
    } else if (head.starts_with("\177ELF")) {
      const ElfNeeds needs =
          elf_needs([&](std::uint64_t offset, std::size_t size) { return read_part(path, offset, size); });
      const std::string run_path =
          replace_all(replace_all(join(needs.run_paths, ":"), "${ORIGIN}", "$ORIGIN"), "$ORIGIN", folder_of(path));
      for (const std::string& library : needs.libraries)
        add_named(library, tokens_of(run_path, ":"));
    } else if (!head.starts_with("!<arch>") && head.find('\0') == std::string::npos) {
      add_script(path);
    }
  }

  bool transparent = true;

private:
  void add_script(const std::string& path) {
    for (const std::string& token : tokens_of(read_part(path, 0, longest_script), "(),;\" \t\r\n")) {
      if (token.starts_with("-l")) {
        add_library(token.substr(2));
      } else if (contains_any(token, {".so", ".a", ".o", ".ld"})) {
        add_named(token, {folder_of(path)});
        // Under a sysroot an absolute path means the file there, which lies in one of the search folders.
        add_named(token.substr(token.rfind('/') + 1), {folder_of(path)});
      }
    }
  }

  Words folders_;
  std::string os_;
  FileObserver& files_;
  Fingerprint& fingerprint_;
  std::set<std::string> seen_;
};

} // namespace

void add_tool(const std::string& path, FileObserver& files, Fingerprint& fingerprint) {
  std::set<std::string> seen;
  add_tool_once(path, files, fingerprint, seen);
}

void add_tool_environment(Fingerprint& fingerprint) {
  for (const char* name : {"CPATH",
                           "C_INCLUDE_PATH",
                           "CPLUS_INCLUDE_PATH",
                           "LIBRARY_PATH",
                           "COMPILER_PATH",
                           "GCC_EXEC_PREFIX",
                           "SDKROOT",
                           "DEVELOPER_DIR",
                           "MACOSX_DEPLOYMENT_TARGET",
                           "IPHONEOS_DEPLOYMENT_TARGET",
                           "INCLUDE",
                           "EXTERNAL_INCLUDE",
                           "LIB",
                           "LIBPATH",
                           "CL",
                           "_CL_",
                           "LINK",
                           "_LINK_",
                           "LD_LIBRARY_PATH",
                           "LD_RUN_PATH",
                           "LD_PRELOAD",
                           "DYLD_LIBRARY_PATH",
                           "LDEMULATION",
                           "GNUTARGET",
                           "CCC_OVERRIDE_OPTIONS",
                           "SOURCE_DATE_EPOCH",
                           "NVCC_PREPEND_FLAGS",
                           "NVCC_APPEND_FLAGS",
                           "NVCC_CCBIN",
                           "CCACHE_COMPILER",
                           "CCACHE_CC",
                           "CCACHE_PREFIX"})
    add_variable(name, fingerprint);
}

bool add_link_inputs(const LinkInputs& inputs, const std::string& target_os, FileObserver& files,
                     Fingerprint& fingerprint) {
  LinkWalk walk(inputs.folders, target_os, files, fingerprint);
  for (const std::string& file : inputs.files)
    walk.add_named(file, {});
  for (const std::string& library : inputs.libraries)
    walk.add_library(library);
  return walk.transparent;
}

} // namespace buildprobe
