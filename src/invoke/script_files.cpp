#include "invoke/script_files.hpp"

#include "base/limits.hpp"
#include "cache/file_format.hpp"
#include "cache/linker_script.hpp"
#include "cache/observer.hpp"
#include "toolchain/named_places.hpp"

#include <set>

namespace buildprobe {
namespace {

/// Scripts are a few pages. Beyond this, a file is taken for a library.
constexpr std::size_t longest_script = mebibyte;

bool stays_below_folder(const std::string& name) { return to_path(name).is_relative() && !contains(name, ".."); }

/// Empty for anything but a script.
Words files_in_script(const std::string& path) {
  const FileState state = file_state(path);
  if (state.kind != FileState::Kind::file || state.size > longest_script)
    return {};
  const std::string content = read_file(to_path(path)).value_or("");
  return format_of_content(content).is_text() ? scan_linker_script(content).files : Words{};
}

} // namespace

std::vector<Artifact> files_named_by_scripts(const Words& flags, const WorkingContext& context) {
  Words scripts = link_places_of(flags).link_inputs;
  // Our own files must not be overwritten.
  std::set<std::string> seen{"", "probe", "probe.o", "probe.exe"};
  std::vector<Artifact> files;
  for (std::size_t index = 0; index < scripts.size(); ++index)
    for (const std::string& name : files_in_script(scripts[index])) {
      if (!seen.insert(name).second || !stays_below_folder(name))
        continue;
      const std::string path = context.resolve(name);
      if (std::optional<std::string> content = read_file(to_path(path))) {
        files.push_back(make_artifact(name, std::move(*content)));
        scripts.push_back(path);
      }
    }
  return files;
}

} // namespace buildprobe
