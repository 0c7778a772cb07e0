#include "cache/binary_closure.hpp"

#include "base/elf.hpp"
#include "base/hash.hpp"
#include "base/host.hpp"

#include <set>

namespace buildprobe {
namespace {

/// Wrappers and linker scripts are a few pages. A larger file is hashed, but only its start is followed.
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

/// A wrapper script can pick another compiler or add flags, by what it finds in files and variables. Scripts are not
/// parsed: every word that happens to name a file, a program or a variable is taken for an input.
class ToolWalk {
public:
  ToolWalk(const WorkingContext& context, FileObserver& files, Fingerprint& fingerprint)
      : context_(context), files_(files), fingerprint_(fingerprint) {}

  void add(const std::string& path) {
    if (!files_.is_file(path) || !seen_.insert(path).second)
      return;
    fingerprint_.emplace_back(path, files_.digest(path));
    if (read_part(path, 0, 2) != "#!")
      return;
    const std::string script = read_part(path, 0, longest_script);
    add_variables_of(script);
    // The files of a script that writes any may be its logs, which would make every entry a miss.
    const bool only_reads = !may_write_files(script);
    for (const std::string& token : tokens_of(script, "\"'`;|&()<>={}! \t\r\n"))
      for (const std::string& named : paths_meant_by(token, folder_of(path)))
        if (only_reads || file_state(named).executable)
          add(named);
  }

private:
  static bool may_write_files(std::string script) {
    for (const std::string_view harmless : {">&", ">/dev/null", "> /dev/null"})
      script = replace_all(script, harmless, "");
    return contains_any(script, {">", "tee ", "touch "});
  }

  void add_variables_of(std::string_view script) {
    constexpr std::size_t longest_name = 100;
    for (std::size_t at = script.find('$'); at != std::string::npos; at = script.find('$', at + 1)) {
      const Words name = tokens_of(script.substr(at + 1, longest_name), "{}\"'/:;,.-=+#%()[]$ \t\n");
      // The two that are left out name the scratch folder when the tool runs.
      if (!name.empty() && is_identifier(name[0]) && !is_one_of(name[0], {"PWD", "TMPDIR"}) &&
          seen_.insert("$" + name[0]).second)
        add_variables({name[0]}, context_.environment, fingerprint_);
    }
  }

  Words paths_meant_by(const std::string& token, const std::string& script_folder) const {
    Words paths;
    if (token.starts_with('/'))
      paths.push_back(token);
    else if (const auto on_path = contains(token, "/") ? std::nullopt : find_program(token, context_))
      paths.push_back(path_text(*on_path));
    // As in "$(dirname "$0")/real-cc".
    paths.push_back(script_folder + "/" + token.substr(token.rfind('/') + 1));
    return paths;
  }

  const WorkingContext& context_;
  FileObserver& files_;
  Fingerprint& fingerprint_;
  std::set<std::string> seen_;
};

/// A linker takes the first library of a name that it finds, by rules that differ from one to the next. Taking all of
/// that name in every folder needs none of those rules, and also notices one that newly shadows another.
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
    constexpr std::size_t head_size = 64; // Holds any magic number, and in any other binary file a zero byte.
    const std::string head = read_part(path, 0, head_size);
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

void add_tool(const std::string& path, const WorkingContext& context, FileObserver& files, Fingerprint& fingerprint) {
  ToolWalk(context, files, fingerprint).add(path);
}

void add_variables(const Words& names, const Environment& environment, Fingerprint& fingerprint) {
  for (const std::string& name : names)
    if (const auto value = environment.get(name))
      fingerprint.emplace_back("$" + name, Hasher().add(name).add(*value).digest());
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
