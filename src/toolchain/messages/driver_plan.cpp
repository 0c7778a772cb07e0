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

/// nvcc's plan runs the host's driver, whose own plan under these flags tells the rest.
void add_host_flags(const Words& arguments, DriverPlan& plan) {
  append_new_flags(plan.host_flags, filter_flags(arguments, [](const Words& group) {
                     return group.front().starts_with('-') && !has_trait(group, makes_no_object) &&
                            !leaves_plan_alone(group, {});
                   }));
}

void add_compile(Words arguments, const PlanRequest& request, DriverPlan& plan) {
  // nvcc compiles this file of its own into every program.
  const auto stub = std::find_if(arguments.begin(), arguments.end(),
                                 [](const std::string& word) { return word.ends_with("/crt/link.stub"); });
  if (stub != arguments.end()) {
    plan.compile.data_files.push_back(*stub);
    arguments.erase(stub);
  }
  add_named_places(arguments, Tool::compiler, request.read, plan.compile);
  const auto may_move_headers = [](const Words& group) {
    const std::string& word = group.front();
    return contains(group.back(), "/") || has_argument(group, Argument::include_folder) ||
           !(starts_with_any(word, {"-f", "-m"}) || leaves_plan_alone(group, {}));
  };
  plan.header_search += join(filter_flags(arguments, may_move_headers), " ") + "\n";
}

void add_command(const Words& words, bool is_link, const PlanRequest& request, DriverPlan& plan) {
  const Words arguments(words.begin() + 1, words.end());
  append_new(is_link ? plan.link_tools : plan.compile_tools, {words[0]});
  plan.sees_folders = plan.sees_folders || has_trait(words, sees_folders);
  const bool is_nvcc = !plan.host_compiler.empty();
  if (is_nvcc && (is_link || words[0] == plan.host_compiler))
    add_host_flags(arguments, plan);
  if (!is_link)
    return add_compile(arguments, request, plan);
  if (is_nvcc)
    return add_places_of_flags(arguments, request.read, plan.compile, plan.link);
  Words for_linker = arguments;
  if (tool_name(words[0]) == "collect2") {
    add_linkers_behind_collect2(words, plan);
    std::erase_if(for_linker, [](const std::string& word) { return word.starts_with("-fuse-ld="); });
  }
  add_named_places(for_linker, Tool::linker, request.read, plan.link);
}

/// The rest of the line, if it starts so.
std::optional<std::string> after_mark(std::string_view line, std::initializer_list<std::string_view> marks) {
  for (const std::string_view mark : marks)
    if (line.starts_with(mark))
      return std::string(line.substr(mark.size()));
  return std::nullopt;
}

bool names_temporary_file(const std::string& word, const std::string& scratch) {
  // The scratch folder is spelt `.` unless the driver respelt it. nvcc's files are known wherever they lie.
  return starts_with_any(word, {"./", ".\\"}) || contains_any(word, {"=./", "=.\\", tool_name(scratch), "tmpxft_"});
}

/// Given a response file by a wrapper, GCC passes folders and libraries on in one of its own, which is gone by now.
bool hides_its_arguments(const Words& command) {
  return std::any_of(command.begin(), command.end(), [](const std::string& word) { return word.starts_with("@./"); });
}

} // namespace

std::optional<DriverPlan> read_driver_plan(std::string_view output, const PlanRequest& request) {
  constexpr std::string_view nvcc_mark = "#$ ";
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
      if (names_temporary_file(word, request.scratch))
        word = "(temporary)";
    if (words.empty() || (from_nvcc && contains(words[0], "PATH=") && !words[0].starts_with("CICC_PATH=")))
      continue;
    plan.text += join(words, " ") + "\n";
    if (line.starts_with("Target: ") && words.size() == 2)
      plan.triple = words[1];
    else if (const auto rules = after_mark(line, {"Reading specs from ", "Configuration file: "}))
      plan.rule_files.push_back(*rules);
    else if (const auto driver = after_mark(line, {"COLLECT_GCC="}))
      plan.driver = *driver;
    else if (starts_with_any(line, {"COMPILER_PATH=", "#$ _HERE_=", "#$ CICC_PATH="}))
      append_new(plan.tool_folders, split_search_path(line.substr(line.find('=') + 1)));
    else if ((line.starts_with(' ') || from_nvcc) && !contains(words[0], "=") &&
             !is_one_of(words[0], {"(in-process)", "rm"}))
      commands.push_back(words);
  }
  const bool is_nvcc = contains(output, "#$ _HERE_=");
  if (commands.empty() || !(is_nvcc || contains_any(output, {"cc1", "f951", "\"-fc1\""})))
    return std::nullopt;
  if (is_nvcc)
    plan.host_compiler = commands[0][0];
  else if (plan.driver.empty())
    plan.driver = commands[0][0]; // Clang is its own compiler proper.
  // The last command is the link, unless this tool comes after it. It reads nothing but the linker's output.
  Words optimiser;
  if (commands.size() > 2 && tool_name(commands.back()[0]) == "wasm-opt") {
    optimiser = {commands.back()[0]};
    commands.pop_back();
  }
  for (Words& command : commands) {
    command[0] = replace_all(command[0], "$CICC_PATH/", "");
    add_command(command, request.links && commands.size() > 1 && &command == &commands.back(), request, plan);
  }
  append(plan.compile_tools, optimiser);
  return plan;
}

Words last_planned_command(std::string_view output) {
  Words command;
  for (const std::string_view line : split_lines(output))
    if (line.starts_with(' '))
      command = plan_words(line);
  return command;
}

std::string read_refusal(std::string_view output, const Words& flags) {
  std::string refusal;
  for (const std::string_view line : split_lines(output)) {
    const auto is_quoted = [&](const std::string& flag) { return contains(line, "'" + flag + "'"); };
    if (contains(line, "error: ") && std::any_of(flags.begin(), flags.end(), is_quoted))
      refusal.append(line).append("\n");
  }
  return refusal;
}

bool refuses_unknown_flag(std::string_view refusal) {
  return contains_any(refusal, {"error: unrecognized command", "error: unknown argument"});
}

Words read_include_folders(std::string_view output) {
  constexpr std::string_view file_start = ": warning: ", file_end = ": not a directory";
  Words folders;
  bool listing = false;
  for (const std::string_view line : split_lines(output)) {
    const auto ignored = after_mark(line, {"ignoring nonexistent directory \"", "ignoring duplicate directory \""});
    const std::size_t warning = line.find(file_start);
    if (ignored && ignored->ends_with('"'))
      folders.push_back(ignored->substr(0, ignored->size() - 1));
    else if (warning != std::string::npos && line.ends_with(file_end))
      folders.push_back(replace_all(line.substr(warning + file_start.size()), file_end, ""));
    else if (listing && line.starts_with(' '))
      folders.push_back(replace_all(replace_all(trim(line), " (framework directory)", ""), " (headermap)", ""));
    else
      listing = line.ends_with("search starts here:");
  }
  return folders;
}

Words read_linker_folders(std::string_view output) {
  constexpr std::string_view mark = "SEARCH_DIR(\"";
  Words folders;
  for (std::size_t at = output.find(mark); at != std::string::npos; at = output.find(mark, at)) {
    at += mark.size();
    append_new(folders, {std::string(output.substr(at, output.find('"', at) - at))});
  }
  return folders;
}

} // namespace buildprobe
