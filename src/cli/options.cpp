#include "cli/options.hpp"

#include <boost/program_options/cmdline.hpp>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

namespace buildprobe {
namespace {

namespace po = boost::program_options;

std::vector<OptionSpec> toolchain_options() {
  return {
      {"cc", "COMMAND", "The C compiler, with any launcher and flags (default: CC, else cc)"},
      {"cxx", "COMMAND", "The C++ compiler (default: CXX, else the C compiler's sibling)"},
      {"cflags", "FLAGS", "Replaces CFLAGS"},
      {"cxxflags", "FLAGS", "Replaces CXXFLAGS"},
      {"ldflags", "FLAGS", "Replaces LDFLAGS"},
      {"runner", "COMMAND",
       "Run programs through this, such as 'qemu-aarch64 -L /usr/aarch64-linux-gnu' or 'ssh HOST'"},
      {"toolchain", "FILE", "A CMake toolchain file or Meson machine file"},
      {"preset", "NAME", "Take the toolchain from this CMake configure preset"},
      {"compile-only", "", "For a toolchain that cannot link: what needs a link is unknown"},
      {"build-type", "TYPE", "Optimise kernels as this CMake build type would (default: Release)"},
  };
}

std::vector<OptionSpec> common_options() {
  return {
      {"json", "", "Write the results as JSON"},
      {"jobs,j", "N", "Run N commands at once (default: the CPUs that we are allowed)"},
      {"timeout", "SECONDS", "The deadline of each command (default: 120)"},
      {"probes", "FILE|DIR", "Load more probes; may be repeated"},
      {"cache-dir", "DIR", "The cache folder (default: BUILDPROBE_CACHE_DIR, else the user's cache folder)"},
      {"no-cache", "", "Neither read nor write the cache"},
      {"no-batch", "", "Ask each question alone"},
      {"explain-misses", "", "Say on standard error why each command was not in the cache"},
      {"help,h", "", "Show this help"},
  };
}

/// Takes the next word as an option's value even if it looks like an option or is empty, as in `--cflags -O2`.
std::vector<po::option> take_verbatim_value(Words& words, const Words& valued) {
  const std::size_t equals = words[0].find('=');
  const std::string name = words[0].substr(0, equals);
  if (!has_word(valued, name) || (equals == std::string::npos && words.size() < 2))
    return {};
  const po::option option(name.substr(2), {equals == std::string::npos ? words[1] : words[0].substr(equals + 1)});
  words.erase(words.begin(), words.begin() + (equals == std::string::npos ? 2 : 1));
  return {option};
}

} // namespace

std::vector<OptionGroup> option_groups(const CommandSpec& command) {
  return {{"Options", command.options},
          {"Toolchain", command.takes_toolchain ? toolchain_options() : std::vector<OptionSpec>{}},
          {"Common options", common_options()}};
}

Arguments parse_arguments(const CommandSpec& command, const Words& words) {
  po::options_description description;
  Words names;
  Words valued;
  for (const OptionGroup& group : option_groups(command))
    for (const OptionSpec& option : group.options) {
      names.push_back("--" + option.name.substr(0, option.name.find(',')));
      if (option.value_name.empty()) {
        description.add_options()(option.name.c_str(), "");
      } else {
        description.add_options()(option.name.c_str(), po::value<std::string>(), "");
        valued.push_back(names.back());
      }
    }
  const std::string see_help = " (see `buildprobe " + command.name + " --help`)";
  Arguments arguments;
  try {
    po::command_line_parser parser(words);
    parser.options(description).style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing);
    parser.extra_style_parser([&](Words& rest) { return take_verbatim_value(rest, valued); });
    const po::parsed_options parsed = parser.run();
    for (const po::option& option : parsed.options)
      append(option.string_key.empty() ? arguments.operands : arguments.options[option.string_key], option.value);
  } catch (const po::unknown_option& error) {
    const std::string name = error.get_option_name();
    if (contains(command.operands, "--"))
      throw InputError("unknown option '" + name + "'; arguments to pass on go after `--`" + see_help);
    throw InputError("unknown option '" + name + "'" + suggestion(name.substr(0, name.find('=')), names) + see_help);
  } catch (const po::error& error) {
    throw InputError(error.what() + see_help);
  }
  if (command.operands.empty() && !arguments.operands.empty())
    throw InputError("`" + command.name + "` takes no operand, but got '" + arguments.operands[0] + "'" + see_help);
  return arguments;
}

} // namespace buildprobe
