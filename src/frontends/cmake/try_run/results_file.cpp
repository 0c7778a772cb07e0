#include "frontends/cmake/try_run/results_file.hpp"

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

std::string output_lines(const std::string& variable, const std::string& output, const std::string& errors) {
  const std::string name = variable + "__TRYRUN_OUTPUT";
  return cache_line(name, output + errors) + cache_line(name + "_STDOUT", output) +
         cache_line(name + "_STDERR", errors);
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
    } else if (line.starts_with("set( ") && !checks.empty() && checks.back().variable.empty()) {
      checks.back().variable = trim(line.substr(5));
    }
  }
  return checks;
}

std::string try_run_answer(const TryRunCheck& check, const Outcome& outcome) {
  const std::string status = outcome.end == Outcome::End::exited ? std::to_string(outcome.code) : "FAILED_TO_RUN";
  return cache_line(check.variable, status) +
         output_lines(check.variable, outcome.output, without_emulator_remarks(outcome.errors));
}

std::optional<TryRunCheck> check_left_by_crash(const fs::path& file) {
  const std::string name = path_text((file.extension() == ".exe" ? file.stem() : file.filename()));
  if (!glob_matches("cmTC_*-*_EXITCODE", name))
    return std::nullopt;
  return TryRunCheck{.variable = name.substr(name.find('-') + 1), .program = path_text(file)};
}

} // namespace buildprobe
