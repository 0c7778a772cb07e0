#include "model/macro_tests.hpp"

#include "base/format.hpp"

#include <algorithm>

namespace buildprobe {

std::vector<MacroTest> parse_macro_tests(std::string_view text) {
  std::vector<MacroTest> tests;
  const std::string lines = replace_all(text, " or ", "\n");
  for (const std::string_view part : split(lines, '\n')) {
    const std::size_t sign = part.find(">=");
    MacroTest& test = tests.emplace_back(MacroTest{std::string(trim(part.substr(0, sign)))});
    if (sign != std::string_view::npos)
      test.least = parse_integer(trim(part.substr(sign + 2)));
    if (!is_identifier(test.name) || (sign != std::string_view::npos && !test.least))
      return {};
  }
  return tests;
}

bool passes_macro_tests(const Compiler& compiler, std::string_view text) {
  const std::vector<MacroTest> tests = parse_macro_tests(text);
  return std::any_of(tests.begin(), tests.end(), [&](const MacroTest& test) {
    const auto found = compiler.macros.find(test.name);
    return found != compiler.macros.end() &&
           (!test.least || parse_integer(found->second.substr(0, found->second.find_first_of("uUlL"))) >= test.least);
  });
}

std::string macro_condition(std::string_view text) {
  Words terms;
  for (const MacroTest& test : parse_macro_tests(text)) {
    if (test.least)
      terms.push_back(format_text("(defined {0} && {0} >= {1})", test.name, *test.least));
    else
      terms.push_back(format_text("(defined {})", test.name));
  }
  return join(terms, " || ");
}

} // namespace buildprobe
