// A plan lists the commands that the driver would run, each on a line that starts with a space (nvcc: with `#$`), among
// lines about its own configuration. It is the only thing that shows the compiler behind a wrapper, what
// `-march=native` means here, and the folders and libraries that the driver adds by itself.
#include "toolchain/messages/driver_plan.hpp"

#include "base/host.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Drivers quote with double quotes and backslashes on every host.
Words plan_words(std::string_view line) {
  Words words;
  bool quoted = false;
  bool in_word = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == ' ' && !quoted) {
      in_word = false;
      continue;
    }
    if (!in_word)
      words.emplace_back();
    in_word = true;
    if (line[at] == '"')
      quoted = !quoted;
    else if (line[at] == '\\' && quoted && at + 1 < line.size())
      words.back() += line[++at];
    else
      words.back() += line[at];
  }
  return words;
}

std::string tool_name(const std::string& word) {
  return replace_all(word.substr(word.find_last_of("/\\") + 1), ".exe", "");
}

/// collect2 looks for the real linker itself.
void add_linkers_behind_collect2(const Words& words, DriverPlan& plan) {
  std::string linker = "ld";
  for (const std::string& word : words)
    if (word.starts_with("-fuse-ld="))
      linker = "ld." + argument_of({word});
  append(plan.link_tools, {"real-ld", "collect-ld", linker, plan.triple + "-" + linker});
}

void add_command(const Words& words, bool is_link, DriverPlan& plan) {
  Words& tools = is_link ? plan.link_tools : plan.compile_tools;
  NamedPlaces& places = is_link ? plan.link : plan.compile;
  append_new(tools, {words[0]});
  plan.sees_folders = plan.sees_folders || has_trait(words, sees_folders);
  add_named_places({words.begin() + 1, words.end()}, places);
  if (tool_name(words[0]) == "collect2")
    add_linkers_behind_collect2(words, plan);
}

bool names_temporary_file(const std::string& word, const std::string& scratch) {
  // The scratch folder is spelt `.` unless the driver respelt it. nvcc's files are known wherever they lie.
  return starts_with_any(word, {"./", ".\\"}) || contains_any(word, {"=./", "=.\\", tool_name(scratch), "tmpxft_"});
}

/// Given a response file by a wrapper, GCC passes folders and libraries on in one of its own, which is gone by now.
bool hides_its_arguments(const Words& command) {
  return std::any_of(command.begin(), command.end(), [](const std::string& word) {
    return starts_with_any(word, {"@/", "@./"});
  });
}

} // namespace

std::optional<DriverPlan> read_driver_plan(std::string_view output, const std::string& scratch) {
  constexpr std::string_view nvcc_mark = "#$ ";
  constexpr std::string_view specs_mark = "Reading specs from ";
  // Clang names a linker that it cannot find in an error, and goes on.
  if (contains(output, "error: "))
    return std::nullopt;
  DriverPlan plan;
  std::vector<Words> commands;
  for (const std::string_view line : split_lines(output)) {
    const bool from_nvcc = line.starts_with(nvcc_mark);
    Words words = plan_words(from_nvcc ? line.substr(nvcc_mark.size()) : line);
    if (line.starts_with(' ') && hides_its_arguments(words))
      return std::nullopt;
    for (std::string& word : words)
      if (names_temporary_file(word, scratch))
        word = "(temporary)";
    if (words.empty() || (from_nvcc && contains(words[0], "PATH=") && !words[0].starts_with("CICC_PATH=")))
      continue;
    plan.text += join(words, " ") + "\n";
    if (line.starts_with("Target: ") && words.size() == 2)
      plan.triple = words[1];
    else if (line.starts_with(specs_mark))
      plan.compile.paths.emplace_back(line.substr(specs_mark.size()));
    else if (starts_with_any(line, {"COMPILER_PATH=", "#$ _HERE_=", "#$ CICC_PATH="}))
      append_new(plan.tool_folders, split_search_path(line.substr(line.find('=') + 1)));
    else if ((line.starts_with(' ') || from_nvcc) && !contains(words[0], "=") &&
             !is_one_of(words[0], {"(in-process)", "rm"}))
      commands.push_back(words);
  }
  const bool is_nvcc = contains(output, "#$ _HERE_=");
  if (commands.empty() || !(is_nvcc || contains(output, "cc1")))
    return std::nullopt;
  if (is_nvcc)
    plan.host_compiler = commands[0][0];
  for (Words& command : commands) {
    command[0] = replace_all(command[0], "$CICC_PATH/", "");
    add_command(command, commands.size() > 1 && &command == &commands.back(), plan);
  }
  return plan;
}

Words read_include_folders(std::string_view output) {
  constexpr std::string_view absent_mark = "ignoring nonexistent directory \"";
  Words folders;
  bool listing = false;
  for (const std::string_view line : split_lines(output)) {
    if (line.starts_with(absent_mark) && line.ends_with('"') && line.size() > absent_mark.size() + 1)
      folders.emplace_back(line.substr(absent_mark.size(), line.size() - absent_mark.size() - 1));
    else if (listing && line.starts_with(' '))
      folders.push_back(replace_all(trim(line), " (framework directory)", ""));
    else
      listing = line.ends_with("search starts here:");
  }
  return folders;
}

Words read_linker_folders(std::string_view output, const std::string& sysroot) {
  constexpr std::string_view mark = "SEARCH_DIR(\"";
  Words folders;
  for (std::size_t at = output.find(mark); at != std::string::npos; at = output.find(mark, at)) {
    at += mark.size();
    std::string folder(output.substr(at, output.find('"', at) - at));
    if (folder.starts_with('='))
      folder.replace(0, 1, sysroot);
    append_new(folders, {folder});
  }
  return folders;
}

} // namespace buildprobe
