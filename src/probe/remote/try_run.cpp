#include "probe/remote/try_run.hpp"

#include "base/quote.hpp"

namespace buildprobe {
namespace {

std::string without_emulator_remarks(std::string_view errors) {
  std::string kept;
  while (!errors.empty()) {
    const std::string_view line = errors.substr(0, std::min(errors.find('\n'), errors.size() - 1) + 1);
    if (!line.starts_with("qemu") || !contains_any(line, {"warning:", "uncaught target signal"}))
      kept += line;
    errors.remove_prefix(line.size());
  }
  return kept;
}

std::string cache_line(const std::string& variable, std::string_view value) {
  return "set(" + quote_cmake(variable) + " " + quote_cmake(value) + " CACHE STRING \"Measured for try_run\")\n";
}

} // namespace

std::vector<TryRunCheck> parse_try_run_requests(std::string_view text) {
  std::vector<TryRunCheck> checks;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view after_colon = trim(line.substr(line.find(':') + 1));
    if (line.starts_with("# Executable    :")) {
      checks.push_back({.program = std::string(after_colon)});
    } else if (line.starts_with("# Run arguments :") && !checks.empty()) {
      checks.back().arguments = split_words(after_colon);
    } else if (line.starts_with("set( ") && !checks.empty()) {
      TryRunCheck& check = checks.back();
      (check.variable.empty() ? check.variable : check.output_variables.emplace_back()) = trim(line.substr(5));
    }
  }
  return checks;
}

std::string try_run_answer(const TryRunCheck& check, const Outcome& outcome) {
  std::string lines =
      cache_line(check.variable, outcome.end == Outcome::End::exited ? std::to_string(outcome.code) : "FAILED_TO_RUN");
  const std::string errors = without_emulator_remarks(outcome.errors);
  for (const std::string& variable : check.output_variables)
    lines += cache_line(variable, variable.ends_with("_STDOUT")   ? outcome.output
                                  : variable.ends_with("_STDERR") ? errors
                                                                  : outcome.output + errors);
  return lines;
}

} // namespace buildprobe
