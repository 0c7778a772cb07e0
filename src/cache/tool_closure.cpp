#include "cache/tool_closure.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"
#include "cache/tool_libraries.hpp"

#include <set>

namespace buildprobe {
namespace {

/// Wrappers are a few pages. A larger file is hashed, but only its start is followed.
constexpr std::size_t longest_script = 64 << 10;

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
    const FileFormat::Kind kind = files_.format(path).kind;
    if (kind == FileFormat::Kind::elf)
      programs.push_back(path);
    if (kind != FileFormat::Kind::script)
      return;
    const std::string script = files_.text(path).substr(0, longest_script);
    add_variables_of(script);
    // The files of a script that writes any may be its logs, which would make every entry a miss.
    const bool only_reads = !may_write_files(script);
    Words folders{folder_of(path)};
    append_new(folders, {files_.folder_behind_link(path)});
    for (const std::string& token : tokens_of(script, "\"'`;|&()<>={}! \t\r\n"))
      for (const std::string& named : paths_meant_by(token, folders))
        if (only_reads || file_state(named).executable)
          add(named);
  }

  Words programs; ///< The ELF files among all that were added.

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

  Words paths_meant_by(const std::string& token, const Words& script_folders) const {
    Words paths;
    if (token.starts_with('/'))
      paths.push_back(token);
    else if (const auto on_path = contains(token, "/") ? std::nullopt : find_program(token, context_))
      paths.push_back(path_text(*on_path));
    // As in "$(dirname "$0")/real-cc".
    for (const std::string& folder : script_folders) {
      paths.push_back(folder + "/" + token.substr(token.rfind('/') + 1));
      if (const std::size_t slash = token.find('/'); slash != std::string::npos)
        append_new(paths, {folder + token.substr(slash)});
    }
    return paths;
  }

  const WorkingContext& context_;
  FileObserver& files_;
  Fingerprint& fingerprint_;
  std::set<std::string> seen_;
};

} // namespace

std::string add_tools(const Words& paths, const WorkingContext& context, FileObserver& files,
                      Fingerprint& fingerprint) {
  ToolWalk walk(context, files, fingerprint);
  for (const std::string& path : paths)
    walk.add(path);
  return add_tool_libraries(walk.programs, context.environment, files, fingerprint);
}

void add_variables(const Words& names, const Environment& environment, Fingerprint& fingerprint) {
  for (const std::string& name : names)
    if (const auto value = environment.get(name))
      fingerprint.emplace_back("$" + name, Hasher().add(name).add(*value).digest());
}

} // namespace buildprobe
