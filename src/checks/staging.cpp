#include "checks/staging.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"

#include <algorithm>

namespace buildprobe {

bool is_generated_name(std::string_view name) {
  const auto leaves_or_stays = [](std::string_view part) { return is_one_of(part, {"", ".", ".."}); };
  const std::vector<std::string_view> parts = split(name, '/');
  return name.find_first_of("\\:\n\r") == std::string_view::npos &&
         std::none_of(parts.begin(), parts.end(), leaves_or_stays);
}

void mark_if_movable(Check& check, const std::string& build_folder) {
  // A program can hold paths, and so can the messages that a configure matches a pattern against.
  if (check.link.keeps_output || check.output_use == OutputUse::on_success)
    return;
  const auto names_folder = [&](const std::string& word) { return contains(word + "/", build_folder + "/"); };
  const Words& flags = check.compile.flags;
  if (names_folder(check.compile.path) || std::any_of(flags.begin(), flags.end(), names_folder))
    check.movable_folder = build_folder;
}

std::optional<GeneratedFiles> generated_files_of(Invoker& invoker, const Check& check) {
  const Inputs inputs = invoker.inputs_of(check.compiler, check.compile);
  if (!inputs.known())
    return std::nullopt;
  GeneratedFiles files;
  std::size_t size = 0;
  for (const auto& [path, digest] : inputs.fingerprint) {
    if (!path.starts_with(check.movable_folder + "/"))
      continue;
    const auto name = path.substr(check.movable_folder.size() + 1);
    size += file_state(path).size;
    if (size > mebibyte || !is_generated_name(name))
      return std::nullopt;
    files[name] = read_file(to_path(path)).value_or("");
  }
  return files;
}

void move_to_stage(Check& check, const GeneratedFiles& files, const fs::path& stage) {
  // Checks that read the same files get the same flags, and so can share a batch.
  Hasher content;
  for (const auto& [name, text] : files)
    content.add(name).add(text);
  const auto folder = fs::weakly_canonical(stage) / content.digest();
  if (!fs::exists(folder))
    for (const auto& [name, text] : files)
      write_file(folder / to_path(name), text);

  const auto move = [&](std::string& word) {
    word = replace_all(word + "/", check.movable_folder + "/", path_text(folder) + "/");
    word.pop_back();
  };
  std::for_each(check.compile.flags.begin(), check.compile.flags.end(), move);
  move(check.compile.path);
  check.movable_folder = path_text(folder);
}

} // namespace buildprobe
