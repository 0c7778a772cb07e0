#include "toolchain/messages/nvcc_plan.hpp"

#include "base/files.hpp"

namespace buildprobe {
namespace {

/// The text after `mark`, up to one of the characters in `ends`.
std::string nvcc_setting(std::string_view output, std::string_view mark, std::string_view ends = "\r\n") {
  const std::size_t at = output.rfind(mark);
  if (at == std::string_view::npos)
    return {};
  const std::string_view rest = output.substr(at + mark.size());
  return std::string(trim(rest.substr(0, rest.find_first_of(ends))));
}

/// `way_up` ends with a slash. An empty name stays empty.
std::string nvcc_folder(const std::string& folder, const char* way_up) {
  return folder.empty() ? "" : path_text((to_path(folder) / way_up).lexically_normal().parent_path());
}

void read_host_link(std::string_view command, NvccLinkPlan& plan) {
  Words words;
  try {
    words = split_words(command);
  } catch (const InputError&) {
    return;
  }
  plan.linker = words.front();
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string& word = words[index];
    const bool is_own_object = word.ends_with(".o") && !contains(word, "/");
    if (word == "-o")
      ++index;
    else if (!is_own_object && !starts_with_any(word, {"-D__CUDA", "-Wl,--start-group", "-Wl,--end-group"}))
      plan.link_flags.push_back(word);
  }
}

} // namespace

NvccLinkPlan read_nvcc_link_plan(std::string_view output) {
  constexpr std::string_view command_mark = "#$ ";
  NvccLinkPlan plan{.toolkit = nvcc_folder(nvcc_setting(output, "#$ _HERE_="), "../"),
                    .device_library_root = nvcc_folder(nvcc_setting(output, "#$ NVVMIR_LIBRARY_DIR="), "../../"),
                    .default_architecture = nvcc_setting(output, "--arch=sm_", " \r\n"),
                    .found_no_gpu = contains(output, "Cannot find valid GPU")};
  for (const std::string_view line : split_lines(output))
    if (plan.linker.empty() && line.starts_with(command_mark) && contains(line, " -Wl,--start-group "))
      read_host_link(line.substr(command_mark.size()), plan);
  return plan;
}

bool is_clang_banner(std::string_view output) {
  return contains_any(output, {"clang version", "flang version", "flang-new version"});
}

} // namespace buildprobe
