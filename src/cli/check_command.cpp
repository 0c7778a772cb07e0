#include "base/format.hpp"
#include "base/quote.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "format/catalog_files.hpp"
#include "format/json.hpp"
#include "model/names.hpp"
#include "pipeline/check.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

int status_of_answer(const std::string& question, const Result& result) {
  const bool must_run = question.starts_with("runs(");
  if (result.has_error())
    return exit_status::broken;
  if (result.builds == Builds::no || result.runs == Runs::wrong || (must_run && result.runs == Runs::no))
    return exit_status::negative;
  if (result.builds == Builds::unknown || (must_run && result.runs == Runs::unknown))
    return exit_status::undecided;
  return exit_status::done;
}

/// That of the worst answer. The order is not that of the numbers.
int status_of_answers(const Results& results) {
  for (const int status : {exit_status::broken, exit_status::negative, exit_status::undecided})
    for (const auto& [question, result] : results)
      if (status_of_answer(question, result) == status)
        return status;
  return exit_status::done;
}

std::string value_on_one_line(const std::string& value) {
  constexpr std::size_t longest = 2000; // About a screenful. `--json` has all of it.
  std::string line = replace_all(value.substr(0, longest), "\n", " ");
  if (value.size() > longest)
    line += "...";
  return line;
}

std::string verdict_of_answer(const Result& result) {
  if (result.builds != Builds::yes)
    return name_of(result.builds);
  switch (result.runs) {
  case Runs::not_applicable: return "yes";
  case Runs::yes: return "yes, and runs";
  case Runs::no: return "builds, cannot run here";
  case Runs::wrong: return "builds, runs wrong";
  case Runs::error: return "builds, run failed";
  case Runs::unknown: break;
  }
  return "builds, not run";
}

Style style_of_status(int status) {
  switch (status) {
  case exit_status::done: return Style::good;
  case exit_status::undecided: return Style::caution;
  default: return Style::bad;
  }
}

/// The value, the flags and libraries that it takes, and the reason, as far as there are any.
Words details_of_answer(const std::string& question, const Result& result) {
  Words details = concat(result.flags, result.link_flags);
  // The answer to flag:-Wall need not repeat -Wall.
  if (question.ends_with(":" + join(details, " ")))
    details.clear();
  for (const std::string& library : result.libraries)
    details.push_back("-l" + library);
  // Nor need a value that is the libraries.
  if (result.value == quote_command(details))
    details.clear();
  if (result.value) {
    std::string value = "= " + value_on_one_line(*result.value);
    if (!details.empty())
      value += ", with";
    details.insert(details.begin(), value);
  }
  if (!result.reason.empty()) {
    const std::string cause = result.cause == Cause::none ? "" : name_of(result.cause) + ": ";
    details.push_back(format_text("({}{})", cause, result.reason));
  }
  return details;
}

void print_answer(const std::string& question, const Result& result, std::size_t width) {
  print(Stream::results, padded(question, width));
  print(Stream::results, verdict_of_answer(result), style_of_status(status_of_answer(question, result)));
  if (const Words details = details_of_answer(question, result); !details.empty())
    print(Stream::results, "  " + join(details, " "));
  print(Stream::results, "\n");
}

/// In the order in which they were asked, and each once.
void print_answers(const Words& asked, const Results& results) {
  std::size_t width = 0;
  for (const auto& entry : results)
    width = std::max(width, name_column_width(entry.first));
  std::set<std::string> printed;
  for (const std::string& question : asked) {
    // A question with a colon, such as sizeof:void*, is neither a glob nor a probe id that a glob could match.
    Words matches;
    if (contains(question, ":")) {
      matches = {question};
    } else {
      for (const auto& [id, result] : results)
        if (id == question || (!contains(id, ":") && glob_matches(question, id)))
          matches.push_back(id);
    }
    for (const std::string& match : matches)
      if (results.contains(match) && printed.insert(match).second)
        print_answer(match, results.at(match), width);
  }
}

int run_check(const Arguments& arguments) {
  if (arguments.operands.empty())
    throw InputError("`check` needs a question, such as header:stdio.h or openmp (see `buildprobe check --help`)");
  Session session(arguments, [&](Workspace& workspace) { start_on_toolchain(workspace, arguments.operands.front()); });
  if (arguments.has("profile"))
    session.profile = load_profiles(profile_names_from(arguments), session.catalog);
  const Report report = answer_questions(session, arguments.operands, make_progress_line);
  const int status = status_of_answers(report.probes);
  if (arguments.has("json"))
    print_raw(json_text(report_json(report)));
  else if (report.slices.empty())
    print_answers(arguments.operands, report.probes);
  else
    for (const Report& slice : report.slices) {
      print(Stream::results, format_text("-arch {}\n", slice.slice), Style::strong);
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
  fflag:F                       Likewise, the Fortran compiler
  header:H  cxxheader:H         H compiles on its own, as C or as C++
  function:F                    F links and is no stub
  symbol:S@H                    H gives S, and code that uses it links
  decl:S@H                      H declares or defines S; nothing is linked
  type:T  type:T@H              T names a type
  member:T.FIELD@H              T has that member
  sizeof:T  sizeof:T@H          T exists; the value is its size
  builtin:NAME                  The compiler has that builtin for this target
  attribute:A                   The compiler knows A and does not ignore it
  program:NAME                  It is on PATH and starts; the value is its path
  library:L  library:L@F        -lL links, and provides F
  package:P  'package:P>=1.2'   pkg-config knows P, and its flags work

Commas separate the headers and definitions after an @, as in
symbol:strtod_l@stdlib.h,locale.h,-D_GNU_SOURCE or header:net/if.h@sys/socket.h.

Exits 0 if all are yes, 1 if one is no or runs wrong, 3 on an error, and 4 if one is unknown.)",
          {"buildprobe check x86.avx512f openmp 'sizeof:void*'",
           "buildprobe check --cc clang --json flag:-Wcomma 'x86.*'",
           "buildprobe check --runner 'qemu-x86_64 -cpu Nehalem' 'runs(x86.avx2)'"},
          {{"profile", "NAME|FILE", "Load its probes, and fill their templates from it; may be repeated"},
           {"results", "FILE", "Take the runs from what the script of a `bundle` printed"}},
          true,
          run_check};
}

} // namespace buildprobe
