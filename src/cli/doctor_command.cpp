#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "cli/verdict.hpp"
#include "diagnose/log/log_diagnosis.hpp"
#include "diagnose/wording.hpp"
#include "pipeline/doctor.hpp"

namespace buildprobe {
namespace {

Json count_json(std::size_t count) { return {static_cast<long long>(count)}; }

int doctor_for_log(const Arguments& arguments, const std::string& path) {
  const LogVerdict verdict = diagnose_log(path);
  const auto lines = static_cast<std::size_t>(verdict.lines);
  return print_verdict(arguments, {.findings = verdict.findings}, "Read " + counted(lines, "line"),
                       {{"lines", count_json(lines)}});
}

int doctor_for_build_folder(const Arguments& arguments, const std::string& path) {
  Session session(arguments);
  const BuildFolderDiagnosis diagnosis = diagnose_build_folder(session, path, make_progress_line().get());
  const Words& skipped = diagnosis.unreconstructed;
  if (!arguments.has("json") && !diagnosis.report.toolchain.compilers.empty())
    print_toolchain(diagnosis.report.toolchain);
  const std::size_t total = diagnosis.checks_asked + skipped.size();
  const Json::Object counts{{"total", count_json(total)},
                            {"asked", count_json(diagnosis.checks_asked)},
                            {"unreconstructed", count_json(skipped.size())},
                            {"unreconstructed_variables", json_array(skipped)}};
  return print_verdict(
      arguments, diagnosis.report,
      format_text("Examined {} of {} of {}", diagnosis.checks_asked, counted(total, "check"), diagnosis.build_system),
      {{"checks", {counts}}});
}

Json::Object coverage_json(const Coverage& coverage) {
  Json::Array omitted;
  for (const Omission& omission : coverage.omitted)
    omitted.push_back({Json::Object{{"subject", {omission.subject}}, {"reason", {omission.reason}}}});
  return {{"examined", json_array(coverage.examined)}, {"not_examined", {std::move(omitted)}}};
}

/// Breaks the line between items, where it would pass the width of a terminal.
void print_items(const std::string& lead, const Words& items) {
  constexpr std::size_t width = 100;
  std::string line = lead;
  for (const std::string& item : items) {
    if (line.size() + item.size() + 2 > width) {
      print(Stream::results, line + "\n");
      line = "   ";
    }
    line += format_text(" {}{}", item, &item == &items.back() ? "." : ";");
  }
  print(Stream::results, line + "\n");
}

void print_coverage(const Coverage& coverage) {
  print_items("  examined:", coverage.examined);
  Words reasons;
  for (const Omission& omission : coverage.omitted)
    append_new(reasons, {omission.reason});
  for (const std::string& reason : reasons) {
    Words subjects;
    for (const Omission& omission : coverage.omitted)
      if (omission.reason == reason)
        subjects.push_back(omission.subject);
    print_items(format_text("  not examined ({}):", reason), subjects);
  }
}

int doctor_for_toolchain(const Arguments& arguments) {
  Session session(arguments);
  const ToolchainDiagnosis diagnosis = diagnose_toolchain(session, arguments.value("baseline").value_or(""));
  const Report& report = diagnosis.report;
  if (!arguments.has("json") && !report.toolchain.compilers.empty())
    print_toolchain(report.toolchain);
  const int status = print_verdict(arguments, report, "Examined the toolchain", coverage_json(diagnosis.coverage));
  if (!arguments.has("json"))
    print_coverage(diagnosis.coverage);
  if (!diagnosis.unusable_compiler.empty())
    throw SystemError(diagnosis.unusable_compiler);
  return status;
}

int run_doctor(const Arguments& arguments) {
  if (arguments.has("log") && arguments.has("build-dir"))
    throw InputError("doctor takes --log or --build-dir, not both");
  if (arguments.has("baseline") && (arguments.has("log") || arguments.has("build-dir")))
    throw InputError("--baseline is for examining a toolchain, and has no meaning with --log or --build-dir");
  if (const auto log = arguments.value("log"))
    return doctor_for_log(arguments, *log);
  if (const auto folder = arguments.value("build-dir"))
    return doctor_for_build_folder(arguments, *folder);
  return doctor_for_toolchain(arguments);
}

} // namespace

CommandSpec doctor_command() {
  return {.name = "doctor",
          .summary = "Find what is wrong with the toolchain, a build folder or a build log",
          .details =
              "Builds a small project, finds causes by experiment, reduces your flags and variables to those that "
              "matter, and says which fixes it tried and what it did not examine. Exits 1 if there is a warning or an "
              "error.",
          .examples = {"buildprobe doctor --baseline x86-64-v2", "buildprobe doctor --build-dir build",
                       "buildprobe doctor --log ci.log"},
          .options = {{"baseline", "LEVEL", "Also look for flags above this level"},
                      {"build-dir", "DIR", "Find the wrong checks in this build folder of Autoconf, Meson or CMake"},
                      {"log", "FILE", "Find the cause of the failure in this log; - is standard input"}},
          .takes_toolchain = true,
          .run = run_doctor};
}

} // namespace buildprobe
