#include "cli/commands.hpp"
#include "cli/each_slice.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"
#include "model/names.hpp"
#include "probe/identify.hpp"
#include "probe/sanity.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

int status_of_answer(const Result& result, bool must_run) {
  if (result.has_error())
    return exit_status::broken;
  if (result.builds == Builds::no || result.runs == Runs::wrong || (must_run && result.runs == Runs::no))
    return exit_status::negative;
  return result.builds == Builds::unknown || (must_run && result.runs == Runs::unknown) ? exit_status::undecided
                                                                                        : exit_status::done;
}

int status_of_answers(const Results& results) {
  for (const int status : {exit_status::broken, exit_status::negative, exit_status::undecided})
    for (const auto& [question, result] : results)
      if (status_of_answer(result, question.starts_with("runs(")) == status)
        return status;
  return exit_status::done;
}

/// `--json` has all of it.
std::string value_on_one_line(const std::string& value) {
  constexpr std::size_t longest = 2000;
  return replace_all(value.substr(0, longest), "\n", " ") + (value.size() > longest ? "..." : "");
}

void print_answer(const std::string& question, const Result& result, std::size_t width) {
  const int status = status_of_answer(result, question.starts_with("runs("));
  const std::string verdict = result.builds != Builds::yes          ? name_of(result.builds)
                              : result.runs == Runs::not_applicable ? "yes"
                              : result.runs == Runs::yes            ? "yes, and runs"
                              : result.runs == Runs::no             ? "builds, cannot run here"
                              : result.runs == Runs::wrong          ? "builds, runs wrong"
                              : result.runs == Runs::error          ? "builds, run failed"
                                                                    : "builds, not run";
  Words details = concat(result.flags, result.link_flags);
  if (question.ends_with(":" + join(details, " ")))
    details.clear();
  for (const std::string& library : result.libraries)
    details.push_back("-l" + library);
  if (result.value)
    details.insert(details.begin(), "= " + value_on_one_line(*result.value) + (details.empty() ? "" : ", with"));
  if (!result.reason.empty())
    details.push_back("(" + (result.cause == Cause::none ? "" : name_of(result.cause) + ": ") + result.reason + ")");
  print(Stream::results, padded(question, width));
  print(Stream::results, verdict,
        status == exit_status::done        ? Style::good
        : status == exit_status::undecided ? Style::caution
                                           : Style::bad);
  print(Stream::results, (details.empty() ? "" : "  " + join(details, " ")) + "\n");
}

void print_answers(const Words& asked, const Results& results) {
  std::size_t width = 0;
  for (const auto& entry : results)
    width = std::max(width, std::min<std::size_t>(entry.first.size(), 40) + 2);
  Results left = results;
  for (const std::string& question : asked)
    for (auto next = contains(question, ":") ? left.find(question) : left.begin(); next != left.end();) {
      const bool matches = next->first == question || (!contains(question, ":") && !contains(next->first, ":") &&
                                                       glob_matches(question, next->first));
      if (matches)
        print_answer(next->first, next->second, width);
      next = matches ? left.erase(next) : std::next(next);
    }
}

/// With no toolchain to ask, every question is an error and none a "no".
void answer_with_errors(const Words& questions, Cause cause, Report& report) {
  for (const std::string& question : questions) {
    Result& result = report.probes[question];
    result.builds = Builds::error;
    result.cause = cause;
    result.reason = "the toolchain is unusable";
  }
}

void ask(Session& session, const Words& questions, Report& report) {
  const std::unique_ptr<Progress> progress = make_progress_line();
  const std::set<Language> languages = languages_for(questions, session.catalog);
  report.toolchain.request = session.request();
  try {
    report.toolchain = identify_toolchain(session.invoker, report.toolchain.request, session.catalog, languages);
  } catch (const SystemError& error) {
    report.findings = {{"broken-toolchain", Severity::error, error.what()}};
    const Cause cause = starts_with_any(error.what(), {"no C compiler", "no C++ compiler"}) ? Cause::missing_tool
                        : contains(error.what(), "timed out")                               ? Cause::timeout
                                                                                            : Cause::compiler_crash;
    return answer_with_errors(questions, cause, report);
  }
  const Sanity sanity = check_sanity(session.invoker, report.toolchain);
  report.findings = sanity.findings;
  if (sanity.health == Sanity::Health::broken)
    return answer_with_errors(questions, sanity.cause, report);
  const std::unique_ptr<Executor> executor = session.executor(report.toolchain, questions);
  Engine engine(session.invoker, report.toolchain, session.catalog, *executor, progress.get());
  report.probes = engine.answer(questions);
  for (const Finding& finding : engine.findings())
    report.findings.push_back(finding);
  sort_findings(report.findings);
}

int run_check(const Arguments& arguments) {
  if (arguments.operands.empty())
    throw InputError("`check` needs a question, such as header:stdio.h or openmp (see `buildprobe check --help`)");
  Session session(arguments);
  Report report;
  for_each_slice(session, report, [&](Report& slice) {
    ask(session, arguments.operands, slice);
    return exit_status::done;
  });
  const int status = status_of_answers(report.probes);
  if (arguments.has("json"))
    print_raw(json_text(report_json(report)));
  else if (report.slices.empty())
    print_answers(arguments.operands, report.probes);
  else
    for (const Report& slice : report.slices) {
      print(Stream::results, "-arch " + slice.slice + "\n", Style::strong);
      print_answers(arguments.operands, slice.probes);
    }
  if (!arguments.has("json") || status == exit_status::broken)
    print_findings(Stream::diagnostics, report.findings, true);
  return status;
}

} // namespace

CommandSpec check_command() {
  return {"check",
          "QUESTION...",
          "Answer single questions about a toolchain",
          R"(A question is a probe id (see `buildprobe list`), a glob of ids, runs(ID), or one of:
  flag:F  cxxflag:F  ldflag:F   The tool knows F and does not ignore it
  header:H                      H compiles on its own
  function:F                    F links and is no stub
  symbol:S@H                    H defines the macro S, or declares S and it links
  sizeof:T  sizeof:T@H          T exists; the value is its size
  library:L  library:L@F        -lL links, and provides F
  package:P  'package:P>=1.2'   pkg-config knows P, and its flags work

Exits 0 if all are yes, 1 if one is no or runs wrong, 3 on an error, and 4 if one is unknown.)",
          {"buildprobe check x86.avx512f openmp 'sizeof:void*'",
           "buildprobe check --cc clang --json flag:-Wcomma 'x86.*'",
           "buildprobe check --runner 'qemu-x86_64 -cpu Nehalem' 'runs(x86.avx2)'"},
          {{"results", "FILE", "Take the runs from what the script of a `bundle` printed"}},
          true,
          run_check};
}

} // namespace buildprobe
