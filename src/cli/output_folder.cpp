#include "cli/output_folder.hpp"

#include "emit/outputs.hpp"

namespace buildprobe {

void write_output_folder(const fs::path& folder, const std::map<std::string, std::string>& files) {
  constexpr std::size_t head_size = 1024;
  for (const auto& entry : files) {
    const fs::path path = folder / to_path(entry.first);
    if (file_state(path_text(path)).kind != FileState::Kind::absent &&
        !contains(read_file(path).value_or("").substr(0, head_size), generated_mark))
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
