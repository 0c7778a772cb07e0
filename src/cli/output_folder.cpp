#include "cli/output_folder.hpp"

#include "emit/outputs.hpp"

namespace buildprobe {

namespace {

bool is_ours(const fs::path& path) {
  constexpr std::size_t head_size = 1024;
  return contains(read_file(path).value_or("").substr(0, head_size), generated_mark);
}

} // namespace

Words kinds_written_to(const fs::path& folder) {
  Words kinds;
  for (const auto& [kind, file] : optional_files())
    if (is_ours(folder / to_path(file)))
      kinds.push_back(kind);
  return kinds;
}

void write_output_folder(const fs::path& folder, const std::map<std::string, std::string>& files) {
  for (const auto& entry : files) {
    const fs::path path = folder / to_path(entry.first);
    if (file_state(path_text(path)).kind != FileState::Kind::absent && !is_ours(path))
      throw SystemError(
          path_text(path) +
          " was not written by buildprobe, so it is left as it is; move it, or choose another folder with -o");
  }
  replace_files(folder, files);
}

std::string log_file_text(const std::string& log) {
  return "# " + std::string(generated_mark) +
         ". Every command and its output, sorted. Each ran in a scratch folder of its own.\n\n" + log;
}

} // namespace buildprobe
