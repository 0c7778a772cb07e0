#include "toolchain/driver_plan.hpp"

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
    else
      words.back() += line[line[at] == '\\' && quoted && at + 1 < line.size() ? ++at : at];
  }
  return words;
}

bool looks_absolute(std::string_view word) { return word.starts_with('/') || (word.size() > 2 && word[1] == ':'); }

std::string tool_name(const std::string& word) {
  return replace_all(word.substr(word.find_last_of("/\\") + 1), ".exe", "");
}

/// collect2 looks for the real linker itself.
void add_linkers_behind_collect2(const Words& words, DriverPlan& plan) {
  std::string linker = "ld";
  for (const std::string& word : words)
    if (word.starts_with("-fuse-ld="))
      linker = "ld." + word.substr(9);
  append(plan.link_tools, {"real-ld", "collect-ld", linker, plan.triple + "-" + linker});
}

void add_command(const Words& words, bool is_link, DriverPlan& plan) {
  append_new(is_link ? plan.link_tools : plan.compile_tools, {words[0]});
  add_named_places({words.begin() + 1, words.end()}, is_link ? plan.link : plan.compile);
  if (tool_name(words[0]) == "collect2")
    add_linkers_behind_collect2(words, plan);
}

bool changes_runtime_or_tools(std::string_view flag) {
  return starts_with_any(flag, {"-fuse-",           "-fsanitize",         "-flto",           "-fopenmp",
                                "-fopenacc",        "-fplugin",           "-fpass-plugin",   "-fprofile",
                                "-fauto-profile",   "-fbranch-prob",      "-fcs-profile",    "-fcoverage",
                                "-fmemory-profile", "-fmodule",           "-fxray",          "-ffreestanding",
                                "-fintegrated",     "-fgnu-tm",           "-fno-integrated", "-fveclib",
                                "-fvtable",         "-ftree-parallelize", "-fexperimental",  "-fno-sanitize",
                                "-fno-openmp",      "-framework",         "-fobjc",          "-fsycl",
                                "-foffload"});
}

} // namespace

void add_named_places(const Words& given, NamedPlaces& places) {
  Words words;
  for (const std::string& word : given) {
    if (starts_with_any(word, {"-Wl,", "-Wp,", "-Wa,"}))
      for (const std::string_view part : split(std::string_view(word).substr(4), ','))
        words.emplace_back(part);
    else if (!is_one_of(word, {"-Xlinker", "-Xpreprocessor", "-Xclang"}))
      words.push_back(word);
  }
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    std::string value;
    // Takes `-Ivalue`, `-I value` and `--name=value`.
    const auto is = [&](std::initializer_list<std::string_view> options) {
      for (const std::string_view option : options)
        if (word.starts_with(option)) {
          value =
              word.size() == option.size() && index + 1 < words.size() ? words[++index] : word.substr(option.size());
          if (value.starts_with('=') && option.size() > 2)
            value.erase(0, 1);
          return true;
        }
      return false;
    };
    if (is({"-I", "-isystem", "-iquote", "-idirafter", "-imsvc", "/imsvc", "/I"}))
      places.include_folders.push_back(value);
    else if (word != "-include-pch" && is({"-include", "-imacros", "/FI"}))
      places.forced_includes.push_back(value);
    else if (is({"-L", "--library-path", "-rpath-link", "--rpath-link", "-rpath", "--rpath"}))
      append(places.library_folders, split_search_path(value));
    else if (is({"--library", "-l"}))
      places.libraries.push_back(value);
    else if (is({"--sysroot", "-syslibroot"}))
      places.sysroot = value;
    else if (is({"-framework", "-weak_framework"}))
      places.uses_frameworks = true;
    else if (is({"-T", "@"}))
      places.paths.push_back(value);
    else if (const std::string last = word.substr(word.rfind('=') + 1); looks_absolute(word) || looks_absolute(last))
      places.paths.push_back(looks_absolute(word) ? word : last);
  }
}

std::optional<DriverPlan> read_driver_plan(std::string_view output, const std::string& scratch) {
  DriverPlan plan;
  std::vector<Words> commands;
  const std::string scratch_name = tool_name(scratch);
  for (const std::string_view line : split_lines(output)) {
    const bool from_nvcc = line.starts_with("#$ ");
    Words words = plan_words(from_nvcc ? line.substr(3) : line);
    // Given a response file by a wrapper, GCC passes folders and libraries on in one of its own, which is gone by now.
    if (line.starts_with(' ') &&
        std::any_of(words.begin(), words.end(), [](const std::string& word) { return word.starts_with("@/"); }))
      return std::nullopt;
    for (std::string& word : words)
      if (contains_any(word, {scratch_name, "tmpxft_"}))
        word = "(temporary)";
    if (words.empty() || (from_nvcc && contains(words[0], "PATH=") && !words[0].starts_with("CICC_PATH=")))
      continue;
    plan.text += join(words, " ") + "\n";
    if (line.starts_with("Target: ") && words.size() == 2)
      plan.triple = words[1];
    else if (line.starts_with("Reading specs from "))
      plan.compile.paths.emplace_back(line.substr(19));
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

bool leaves_plan_alone(const Words& group, const Target& target) {
  const std::string& flag = group[0];
  if (contains(flag, "native") || starts_with_any(flag, {"-I=", "-L=", "-I-"}) ||
      starts_with_any(group.back(), {"=", "$"}))
    return false;
  const FlagRole role = role_of(group);
  if (role == FlagRole::selects_toolchain || flag.starts_with("-Wp,"))
    return false;
  // Toolchains for boards keep a set of libraries for each kind of CPU.
  if (flag.starts_with("-m"))
    return !is_one_of(target.os, {"none", "windows"}) &&
           !starts_with_any(flag, {"-mllvm", "-mmacos", "-mbig", "-mlittle", "-m3", "-m1"});
  if (flag.starts_with("-f"))
    return !changes_runtime_or_tools(flag) && (!flag.starts_with("-fstack-protector") || target.libc == "glibc");
  return starts_with_any(flag, {"-W", "-D", "-U", "-I", "-L", "-l", "-O", "-g", "-isystem", "-iquote", "-idirafter",
                                "-std=", "-pedantic", "/D", "/O", "/W", "/arch:"}) ||
         is_one_of(flag, {"-w", "/w", "-pipe", "-ansi", "-dM", "-include", "-Qunused-arguments", "-rdynamic"});
}

Words read_include_folders(std::string_view output) {
  Words folders;
  bool listing = false;
  for (const std::string_view line : split_lines(output)) {
    if (line.starts_with("ignoring nonexistent directory \"") && line.ends_with('"') && line.size() > 33)
      folders.emplace_back(line.substr(32, line.size() - 33));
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
    const std::string folder(output.substr(at, output.find('"', at) - at));
    append_new(folders, folder.starts_with('=') ? Words{sysroot + folder.substr(1)} : Words{folder});
  }
  return folders;
}

} // namespace buildprobe
