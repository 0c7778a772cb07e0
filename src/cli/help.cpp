#include "cli/help.hpp"

#include "base/format.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"

namespace buildprobe {
namespace {

/// The widths of the first column, which most names fit. A longer one pushes its own description to the right.
constexpr std::size_t command_column_width = 9;
constexpr std::size_t option_column_width = 24;

std::string examples_section(const Words& examples) {
  if (examples.empty())
    return {};
  return format_text("\nExamples:\n  {}\n", join(examples, "\n  "));
}

/// Such as "-o, --output DIR".
std::string spelling_of(const OptionSpec& option) {
  const std::size_t comma = option.name.find(',');
  std::string spelling = "--" + option.name.substr(0, comma);
  if (comma != std::string::npos)
    spelling = format_text("-{}, {}", option.name.substr(comma + 1), spelling);
  if (!option.value_name.empty())
    spelling += " " + option.value_name;
  return spelling;
}

} // namespace

std::string general_help(const std::vector<CommandSpec>& commands) {
  std::string text =
      "buildprobe compiles and runs small programs with your toolchain, and tells the build what it can enable.\n\n"
      "Usage: buildprobe COMMAND [OPTIONS]\n       buildprobe COMMAND --help\n       buildprobe "
      "--version\n\nCommands:\n";
  for (const CommandSpec& command : commands)
    text += format_text("  {}{}\n", padded(command.name, command_column_width), command.summary);
  text += examples_section({"buildprobe run && cmake -C buildprobe-out/cache.cmake -S . -B build",
                            "buildprobe check x86.avx512f openmp header:sys/epoll.h",
                            "CC=clang CFLAGS='-O2 -Wno-error=restrict' buildprobe doctor"});
  text += "\nExit status: 0 done, 1 a no or a warning, 2 bad usage or input, 3 a broken toolchain, 4 unknown, 130 "
          "interrupted.\n";
  return text;
}

std::string command_help(const CommandSpec& command) {
  std::string text = format_text("Usage: buildprobe {} [OPTIONS]", command.name);
  if (!command.operands.empty())
    text += " " + command.operands;
  text += format_text("\n\n{}\n", command.summary);
  if (!command.details.empty())
    text += format_text("\n{}\n", trim(command.details));
  for (const OptionGroup& group : option_groups(command)) {
    if (!group.options.empty())
      text += format_text("\n{}:\n", group.title);
    for (const OptionSpec& option : group.options)
      text += format_text("  {}{}\n", padded(spelling_of(option), option_column_width), option.help);
  }
  return text + examples_section(command.examples);
}

} // namespace buildprobe
