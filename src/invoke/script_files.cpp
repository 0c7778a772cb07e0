#include "invoke/script_files.hpp"

#include "base/limits.hpp"
#include "cache/observer.hpp"
#include "toolchain/flags.hpp"

#include <set>

namespace buildprobe {
namespace {

/// Scripts are a few pages. Beyond this, a file is taken for a library.
constexpr std::size_t longest_script = mebibyte;

bool stays_below_folder(const std::string& name) { return to_path(name).is_relative() && !contains(name, ".."); }

/// Every word, since any may be a file's name. Empty for a binary file.
Words words_of_script(const std::string& path) {
  const FileState state = file_state(path);
  constexpr std::size_t head_size = 64; // Any object or archive has a zero byte or its magic text in here.
  if (state.kind != FileState::Kind::file || state.size > longest_script)
    return {};
  if (const std::string head = read_part(path, 0, head_size);
      head.starts_with("!<") || head.find('\0') != std::string::npos)
    return {};
  Words words(1);
  for (const char letter : read_file(to_path(path)).value_or("")) {
    if (std::string_view("(),;\" \t\r\n").find(letter) == std::string::npos)
      words.back() += letter;
    else if (!words.back().empty())
      words.emplace_back();
  }
  return words;
}

} // namespace

std::vector<Artifact> files_named_by_scripts(const Words& flags, const WorkingContext& context) {
  NamedPlaces places;
  add_named_places(flags, places);
  Words scripts = places.paths;
  // Our own files must not be overwritten.
  std::set<std::string> seen{"", "probe", "probe.o", "probe.exe"};
  std::vector<Artifact> files;
  for (std::size_t index = 0; index < scripts.size(); ++index)
    for (const std::string& name : words_of_script(scripts[index])) {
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
