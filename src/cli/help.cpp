#include "cli/help.hpp"

#include "cli/options.hpp"
#include "cli/terminal.hpp"

namespace buildprobe {
namespace {

std::string examples_section(const Words& examples) {
  return examples.empty() ? "" : "\nExamples:\n  " + join(examples, "\n  ") + "\n";
}

std::string spelling_of(const OptionSpec& option) {
  const std::size_t comma = option.name.find(',');
  const std::string short_form = comma == std::string::npos ? "" : "-" + option.name.substr(comma + 1) + ", ";
  return short_form + "--" + option.name.substr(0, comma) + (option.value_name.empty() ? "" : " " + option.value_name);
}

} // namespace

std::string general_help(const std::vector<CommandSpec>& commands) {
  std::string text =
      "buildprobe compiles and runs small programs with your toolchain, and tells the build what it can enable.\n\n"
      "Usage: buildprobe COMMAND [OPTIONS]\n       buildprobe COMMAND --help\n       buildprobe "
      "--version\n\nCommands:\n";
  for (const CommandSpec& command : commands)
    text += "  " + padded(command.name, 9) + command.summary + "\n";
  return text +
         examples_section({"buildprobe run && cmake -C buildprobe-out/cache.cmake -S . -B build",
                           "buildprobe check x86.avx512f openmp header:sys/epoll.h",
                           "CC=clang CFLAGS='-O2 -Wno-error=restrict' buildprobe doctor"}) +
         "\nExit status: 0 done, 1 a no or a warning, 2 bad usage or input, 3 a broken toolchain, 4 unknown, 130 "
         "interrupted.\n";
}

std::string command_help(const CommandSpec& command) {
  std::string text = "Usage: buildprobe " + command.name + " [OPTIONS]" +
                     (command.operands.empty() ? "" : " " + command.operands) + "\n\n" + command.summary + "\n";
  if (!command.details.empty())
    text += "\n" + std::string(trim(command.details)) + "\n";
  for (const OptionGroup& group : option_groups(command)) {
    if (!group.options.empty())
      text += "\n" + group.title + ":\n";
    for (const OptionSpec& option : group.options)
      text += "  " + padded(spelling_of(option), 24) + option.help + "\n";
  }
  return text + examples_section(command.examples);
}

} // namespace buildprobe
