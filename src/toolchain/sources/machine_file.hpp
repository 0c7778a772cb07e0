#pragma once

#include "base/text.hpp"

#include <map>

// The syntax of Meson's cross and native files. Pure.
namespace buildprobe {

struct MachineValue {
  Words elements; ///< One, unless it is a list. Booleans and numbers are spelt out.
  bool is_list = false;
  Location where;
};

struct MachineText {
  std::string path;
  std::string text;
};

using MachineSections = std::map<std::string, std::map<std::string, MachineValue>>;

/// Layers the files, then evaluates their values, so that a later file's constants reach an earlier file's entries.
/// `home` is the value of `~`. Errors are InputErrors with `file:line`.
MachineSections parse_machine_files(const std::vector<MachineText>& files, const std::string& home);

} // namespace buildprobe
