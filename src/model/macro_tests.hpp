#pragma once

#include "model/toolchain.hpp"

// A probe's `macro` is one or more tests joined by `or`, each NAME or NAME >= NUMBER: compilers disagree on some names,
// and some features show only in the number of a level.
namespace buildprobe {

struct MacroTest {
  std::string name;
  std::optional<long long> least;
};

/// Empty if the text is malformed.
std::vector<MacroTest> parse_macro_tests(std::string_view text);
/// Whether one of them holds under the user's flags.
bool passes_macro_tests(const Compiler& compiler, std::string_view text);
/// The same, as the condition of an `#if`.
std::string macro_condition(std::string_view text);

} // namespace buildprobe
