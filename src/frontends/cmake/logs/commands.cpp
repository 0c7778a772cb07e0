#include "frontends/cmake/logs/commands.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

/// The words of a line that follow the compiler's command; nothing if the line does not run it.
std::optional<Words> arguments_in_line(std::string_view line, const Words& compiler) {
  if (compiler.empty() || !contains(line, "cmTC_"))
    return std::nullopt;
  Words words;
  try {
    words = split_words(line);
  } catch (const InputError&) {
    return std::nullopt; // A message with an odd quote in it.
  }
  const auto same_word = [](const std::string& left, const std::string& right) {
    return replace_all(left, "\\", "/") == replace_all(right, "\\", "/");
  };
  const auto start = std::search(words.begin(), words.end(), compiler.begin(), compiler.end(), same_word);
  if (start == words.end())
    return std::nullopt;
  const auto first = start + static_cast<std::ptrdiff_t>(compiler.size());
  return Words(first, std::find(first, words.end(), "&&"));
}

std::optional<LoggedCommands> compile_among(const Words& arguments) {
  LoggedCommands commands{.shows_compile = true};
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& word = arguments[index];
    if (word == "-c" && index + 1 < arguments.size())
      commands.source_path = arguments.back();
    if (is_one_of(word, {"-o", "-MT", "-MF", "-c"}))
      ++index;
    else if (!is_one_of(word, {"-MD", "-fmodules-ts", "/showIncludes"}) && !contains(word, "cmTC_") &&
             !word.starts_with("-fdeps-") && word != commands.source_path)
      commands.check.compile.flags.push_back(word);
  }
  const std::string& path = commands.source_path;
  if (!path.ends_with(".c") && !path.ends_with(".cxx") && !path.ends_with(".cpp") && !path.ends_with(".cc"))
    return std::nullopt;
  commands.check.compiler.language = path.ends_with(".c") ? Language::c : Language::cxx;
  return commands;
}

/// From a line such as "[1/2] Building C object CMakeFiles/cmTC_1.dir/src.c.o".
std::optional<LoggedCommands> announced_compile(std::string_view line) {
  const bool is_c = contains(line, "Building C object ");
  if (!is_c && !contains(line, "Building CXX object "))
    return std::nullopt;
  const std::string_view object = line.substr(line.find_last_of("/\\\\") + 1);
  LoggedCommands commands{.source_path = std::string(object.substr(0, object.rfind('.')))};
  commands.check.compiler.language = is_c ? Language::c : Language::cxx;
  return commands;
}

void read_link(const Words& arguments, LoggedCommands& commands) {
  bool after_object = false;
  for (const std::string& word : arguments) {
    Words& flags = after_object ? commands.check.link.link_flags : commands.check.link.flags;
    if (contains(word, "cmTC_"))
      after_object = after_object || !word.starts_with('-');
    else if (word != "-o" && !word.starts_with("-Wl,--major-image-version"))
      flags.push_back(word);
  }
  commands.shows_link = true;
}

} // namespace

std::optional<LoggedCommands> find_commands(std::string_view output, const std::map<Language, Words>& compilers) {
  std::optional<LoggedCommands> commands;
  for (const std::string_view line : split_lines(output)) {
    if (!commands)
      commands = announced_compile(line);
    for (const auto& [language, compiler] : compilers) {
      const std::optional<Words> arguments = arguments_in_line(line, compiler);
      if (!arguments || !has_word(*arguments, "-o") || has_word(*arguments, "-E") || contains(line, "scan-deps"))
        continue;
      if (!has_word(*arguments, "-c")) {
        if (commands && !commands->shows_link && commands->check.compiler.language == language)
          read_link(*arguments, *commands);
      } else if (auto compile = compile_among(*arguments);
                 compile && compile->check.compiler.language == language && !(commands && commands->shows_compile)) {
        commands = std::move(compile);
      }
    }
  }
  if (commands && (commands->shows_link || !contains(output, "libcmTC_")))
    commands->check.last_stage = Stage::link;
  return commands;
}

} // namespace buildprobe::cmake
