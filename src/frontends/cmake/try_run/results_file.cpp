#include "frontends/cmake/try_run/results_file.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe::cmake {
namespace {

std::string without_emulator_remarks(std::string_view errors) {
  std::string kept;
  while (!errors.empty()) {
    const std::string_view line = errors.substr(0, std::min(errors.find('\n'), errors.size() - 1) + 1);
    if (!is_emulator_remark(line))
      kept += line;
    errors.remove_prefix(line.size());
  }
  return kept;
}

std::string cache_line(const std::string& variable, std::string_view value) {
  return format_text("set({} {} CACHE STRING \"Measured for try_run\")\n", quote_cmake(variable), quote_cmake(value));
}

std::string output_lines(const std::string& variable, const std::string& output, const std::string& errors) {
  const std::string name = variable + "__TRYRUN_OUTPUT";
  return cache_line(name, output + errors) + cache_line(name + "_STDOUT", output) +
         cache_line(name + "_STDERR", errors);
}

} // namespace

ProgramsToRun parse_try_run_requests(std::string_view text) {
  constexpr std::string_view setting = "set( ";
  ProgramsToRun programs;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view after_colon = trim(line.substr(line.find(':') + 1));
    if (line.starts_with("# Executable    :"))
      programs.emplace_back(Check{.last_stage = Stage::run, .kind = CheckKind::source_runs}, after_colon);
    if (programs.empty())
      continue;
    Check& check = programs.back().first;
    if (line.starts_with("# Run arguments :"))
      check.arguments = split_words(after_colon);
    else if (line.starts_with(setting) && check.name.empty())
      check.name = trim(line.substr(setting.size()));
  }
  return programs;
}

std::string try_run_answer(const Check& check, const Outcome& outcome) {
  const std::string status = outcome.end == Outcome::End::exited ? std::to_string(outcome.code) : "FAILED_TO_RUN";
  return cache_line(check.name, status) +
         output_lines(check.name, outcome.output, without_emulator_remarks(outcome.errors));
}

std::optional<Check> check_left_by_crash(const fs::path& file) {
  const std::string name = path_text((file.extension() == ".exe" ? file.stem() : file.filename()));
  if (!glob_matches("cmTC_*-*_EXITCODE", name))
    return std::nullopt;
  return Check{.last_stage = Stage::run, .kind = CheckKind::source_runs, .name = name.substr(name.find('-') + 1)};
}

} // namespace buildprobe::cmake
