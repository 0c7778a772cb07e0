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
  PartReader reader(path);
  return format_of(reader).is_text() ? scan_linker_script(read_file(to_path(path)).value_or("")).files : Words{};
}

} // namespace

std::vector<Artifact> files_named_by_scripts(const Words& flags, const Words& libraries,
                                             const WorkingContext& context) {
  const NamedPlaces places = link_places_of(flags);
  Words scripts = places.link_inputs;
  for (const std::string& folder : places.library_folders)
    for (const std::string& library : concat(places.libraries, libraries))
      append(scripts, {folder + "/lib" + library + ".so", folder + "/lib" + library + ".a"});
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
