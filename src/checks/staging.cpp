#include "checks/staging.hpp"

#include "base/hash.hpp"
#include "base/limits.hpp"

#include <algorithm>

namespace buildprobe::cmake {

void mark_if_movable(Build& build, const Check& check, const Folders& folders) {
  // A program can hold paths, and so can the messages that a FAIL_REGEX reads.
  if (build.output_use != OutputUse::on_success && !check.keeps_program && folders.builds_apart() &&
      contains(join(concat(build.compile.flags, {build.compile.path, ""}), "/"), folders.build + "/"))
    build.movable_folder = folders.build;
}

std::optional<GeneratedFiles> generated_files_of(Invoker& invoker, const Build& build) {
  const auto inputs = invoker.inputs(build.compiler, build.compile);
  if (!inputs)
    return std::nullopt;
  GeneratedFiles files;
  std::size_t size = 0;
  for (const auto& path : *inputs) {
    if (!path.starts_with(build.movable_folder + "/"))
      continue;
    const auto name = path.substr(build.movable_folder.size() + 1);
    size += file_state(path).size;
    if (size > mebibyte || !is_generated_name(name))
      return std::nullopt;
    files[name] = read_file(to_path(path)).value_or("");
  }
  return files;
}

void move_to_stage(Build& build, const GeneratedFiles& files, const fs::path& stage) {
  // Checks that read the same files get the same flags, and so can share a batch.
  Hasher content;
  for (const auto& [name, text] : files)
    content.add(name).add(text);
  const auto folder = fs::weakly_canonical(stage) / content.digest();
  if (!fs::exists(folder))
    for (const auto& [name, text] : files)
      write_file(folder / to_path(name), text);

  const auto move = [&](std::string& word) {
    word = replace_all(word + "/", build.movable_folder + "/", path_text(folder) + "/");
    word.pop_back();
  };
  std::for_each(build.compile.flags.begin(), build.compile.flags.end(), move);
  move(build.compile.path);
  build.movable_folder = path_text(folder);
}

} // namespace buildprobe::cmake
