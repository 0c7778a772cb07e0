#include "toolchain/messages/mpi.hpp"

#include <algorithm>

namespace buildprobe {

ShownCommand read_shown_command(std::string_view output) {
  const std::vector<std::string_view> lines = split_lines(trim(output));
  Words words;
  try {
    if (!lines.empty())
      words = split_words(lines.back());
  } catch (const InputError&) {
    return {}; // A sentence with an apostrophe.
  }
  const auto flag = std::find_if(words.begin(), words.end(), [](const auto& word) { return word.starts_with('-'); });
  if (flag == words.begin() || flag == words.end())
    return {};
  return {*std::prev(flag), {flag, words.end()}};
}

LauncherFamily read_launcher_family(std::string_view output) {
  if (contains_any(output, {"(OpenRTE)", "(Open MPI) 1.", "(Open MPI) 2.", "(Open MPI) 3.", "(Open MPI) 4."}))
    return LauncherFamily::orte;
  if (contains(output, "(Open MPI)"))
    return LauncherFamily::prrte;
  return contains(output, "HYDRA build details") ? LauncherFamily::hydra : LauncherFamily::unknown;
}

} // namespace buildprobe
