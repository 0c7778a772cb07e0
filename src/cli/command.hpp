#pragma once

#include "base/text.hpp"

#include <map>

namespace buildprobe {

namespace exit_status {
inline constexpr int done = 0;
inline constexpr int negative = 1;
inline constexpr int bad_input = 2;
inline constexpr int broken = 3;
inline constexpr int undecided = 4;
inline constexpr int interrupted = 130; ///< What a shell reports after SIGINT.
} // namespace exit_status

/// The `format` member of what a command prints with --json, by which a reader can tell a later layout.
inline constexpr long long json_format = 1;

struct OptionSpec {
  std::string name;       ///< "output,o" for --output and -o.
  std::string value_name; ///< Empty for a switch.
  std::string help;
};

/// A parsed command line.
struct Arguments {
  std::map<std::string, Words> options; ///< By long name; every value given, in order.
  Words operands;                       ///< With all that follows `--`.

  bool has(const std::string& name) const { return options.contains(name); }
  Words all(const std::string& name) const { return has(name) ? options.at(name) : Words{}; }
  /// The last one given.
  std::optional<std::string> value(const std::string& name) const {
    if (!has(name) || options.at(name).empty())
      return std::nullopt;
    return options.at(name).back();
  }
};

/// One command. All take --help, --json, -j, --timeout, --probes and the cache options besides their own.
struct CommandSpec {
  std::string name;
  std::string operands; ///< For the usage line, such as "QUESTION..."; empty if it takes none.
  std::string summary;
  std::string details; ///< Follows the summary in --help.
  Words examples;
  std::vector<OptionSpec> options;
  bool takes_toolchain = false; ///< --cc and the other options that choose a toolchain.
  int (*run)(const Arguments&) = nullptr;
};

} // namespace buildprobe
