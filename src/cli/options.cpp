#include "cli/options.hpp"

#include "base/format.hpp"
#include "model/language.hpp"

#include <boost/program_options/cmdline.hpp>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

namespace buildprobe {
namespace {

namespace po = boost::program_options;

/// An option's name without the `--` before it.
std::string without_dashes(const std::string& option) { return option.substr(option.find_first_not_of('-')); }

/// The help of the first language explains the syntax. Another language's compiler defaults to the first one's sibling.
std::string compiler_option_help(const LanguageInfo& language) {
  const LanguageInfo& first = languages().front();
  if (language.language == first.language)
    return format_text("The {} compiler, with any launcher and flags (default: {}, else {})", language.title,
                       language.compiler_variable, language.usual_compilers.front());
  if (language.on_request)
    return format_text("The {} compiler (default: {}, else the {} compiler's sibling, else {})", language.title,
                       language.compiler_variable, first.title, language.usual_compilers.front());
  return format_text("The {} compiler (default: {}, else the {} compiler's sibling)", language.title,
                     language.compiler_variable, first.title);
}

std::string flags_option_help(const LanguageInfo& language) {
  if (language.autoconf_flags_variable.empty())
    return "Replaces " + language.flags_variable;
  return format_text("Replaces {} and {}", language.autoconf_flags_variable, language.flags_variable);
}

std::vector<OptionSpec> toolchain_options() {
  std::vector<OptionSpec> options;
  for (const LanguageInfo& language : languages())
    if (!language.compiler_option.empty())
      options.push_back({without_dashes(language.compiler_option), "COMMAND", compiler_option_help(language)});
  for (const LanguageInfo& language : languages())
    if (!language.flags_option.empty())
      options.push_back({without_dashes(language.flags_option), "FLAGS", flags_option_help(language)});
  const std::vector<OptionSpec> for_all_languages{
      {"ldflags", "FLAGS", "Replaces LDFLAGS"},
      {"runner", "COMMAND",
       "Run programs through this, such as 'qemu-aarch64 -L /usr/aarch64-linux-gnu' or 'ssh HOST'"},
      {"toolchain", "FILE", "A CMake toolchain file or Meson machine file"},
      {"preset", "NAME", "Take the toolchain from this CMake configure preset"},
      {"compile-only", "", "For a toolchain that cannot link: what needs a link is unknown"},
      {"build-type", "TYPE", "Optimise kernels as this CMake build type would (default: Release)"},
  };
  options.insert(options.end(), for_all_languages.begin(), for_all_languages.end());
  return options;
}

std::vector<OptionSpec> common_options() {
  return {
      {"json", "", "Write the results as JSON"},
      {"jobs,j", "N", "Run N commands at once (default: the CPUs that we are allowed)"},
      {"timeout", "SECONDS", format_text("The deadline of each command (default: {})", default_timeout_seconds)},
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
  if (!has_word(valued, name))
    return {};
  if (equals != std::string::npos) {
    const po::option joined(without_dashes(name), {words[0].substr(equals + 1)});
    words.erase(words.begin());
    return {joined};
  }
  if (words.size() < 2)
    return {};
  const po::option separate(without_dashes(name), {words[1]});
  words.erase(words.begin(), words.begin() + 2);
  return {separate};
}

} // namespace

std::vector<OptionGroup> option_groups(const CommandSpec& command) {
  std::vector<OptionGroup> groups{{"Options", command.options}};
  if (command.takes_toolchain)
    groups.push_back({"Toolchain", toolchain_options()});
  groups.push_back({"Common options", common_options()});
  return groups;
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
  const std::string see_help = format_text(" (see `buildprobe {} --help`)", command.name);
  Arguments arguments;
  try {
    po::command_line_parser parser(words);
    parser.options(description).style(po::command_line_style::unix_style & ~po::command_line_style::allow_guessing);
    parser.extra_style_parser([&](Words& rest) { return take_verbatim_value(rest, valued); });
    const po::parsed_options parsed = parser.run();
    for (const po::option& option : parsed.options) {
      if (option.string_key.empty())
        append(arguments.operands, option.value);
      else
        append(arguments.options[option.string_key], option.value);
    }
  } catch (const po::unknown_option& error) {
    const std::string name = error.get_option_name();
    if (contains(command.operands, "--"))
      throw InputError(format_text("unknown option '{}'; arguments to pass on go after `--`{}", name, see_help));
    const std::string hint = suggestion(name.substr(0, name.find('=')), names);
    throw InputError(format_text("unknown option '{}'{}{}", name, hint, see_help));
  } catch (const po::error& error) {
    throw InputError(error.what() + see_help);
  }
  if (command.operands.empty() && !arguments.operands.empty())
    throw InputError(
        format_text("`{}` takes no operand, but got '{}'{}", command.name, arguments.operands[0], see_help));
  return arguments;
}

} // namespace buildprobe
