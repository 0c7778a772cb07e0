// Prints the reasons that were recorded when a value was decided, and decides nothing itself. It walks from an option
// or variable to the options and probes that it rests on, and from a probe to its needs. Each is unfolded only once.
#include "diagnose/explain.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/describe.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

class ExplanationWalk {
public:
  using Kind = Explanation::Line::Kind;

  explicit ExplanationWalk(const Report& report) : report_(report) { result.involved.toolchain = report.toolchain; }

  bool visit(const std::string& name) {
    if (find_decision(report_, name) != nullptr)
      decision(name, 0);
    else if (report_.variables.contains(name))
      variable(name);
    else
      probe(name, 0, true);
    return !result.lines.empty();
  }

  void add(Kind kind, int depth, std::string_view text) {
    for (const std::string_view line : split_lines(text))
      result.lines.push_back({kind, depth, std::string(line)});
  }

  Explanation result;

private:
  static Kind verdict_kind(bool is_good) { return is_good ? Kind::good : Kind::bad; }

  void decision(const std::string& name, int depth) {
    const Decision* found = find_decision(report_, name);
    if (found == nullptr)
      return;
    add(verdict_kind(found->value), depth, format_text("{} is {}", name, describe(*found)));
    auto& seen = report_.backends.contains(name) ? result.involved.backends : result.involved.options;
    if (!seen.emplace(name, *found).second)
      return;
    for (const std::string& reason : found->because)
      add(Kind::reason, depth + 1, "because " + reason);
    if (!found->rule.empty())
      add(Kind::reason, depth + 1, "rule: " + found->rule);
    usage(found->flags, found->libraries, depth + 1);
    for (const std::string& option : found->options)
      decision(option, depth + 1);
    probes(found->questions, depth + 1);
  }

  void variable(const std::string& name) {
    const Variable& found = result.involved.variables[name] = report_.variables.at(name);
    if (found.value)
      add(Kind::good, 0, format_text("{} is {}", name, *found.value));
    else
      add(Kind::bad, 0, name + " has no value");
    for (const std::string& reason : found.because)
      add(Kind::reason, 1, "because " + reason);
    probes(found.questions, 1);
  }

  /// Where some failed, the commands of the others would only distract.
  void probes(const Words& questions, int depth) {
    const bool all_well = std::all_of(questions.begin(), questions.end(), [&](const std::string& question) {
      return !report_.probes.contains(question) || went_well(report_.probes.at(question));
    });
    for (const std::string& question : questions)
      probe(question, depth, all_well);
  }

  void probe(const std::string& question, int depth, bool with_commands) {
    const auto found = report_.probes.find(question);
    if (found == report_.probes.end())
      return;
    const Result& answer = found->second;
    const bool is_new = result.involved.probes.insert(*found).second;
    const char* reference = is_new || went_well(answer) ? "" : "; see above";
    add(verdict_kind(went_well(answer)), depth, format_text("{}: {}{}", question, describe(answer), reference));
    if (!is_new || (went_well(answer) && !with_commands))
      return;
    add(Kind::reason, depth + 1, answer.reason);
    usage(answer.flags, answer.libraries, depth + 1);
    if (!answer.culprits.empty())
      add(Kind::reason, depth + 1, "it works without your " + quote_command(answer.culprits));
    if (answer.cause != Cause::needs_failed)
      for (const Step& taken : answer.evidence)
        step(taken, depth + 1, !went_well(answer) && &taken == &answer.evidence.back());
    for (const std::string& need : answer.needs)
      probe(need, depth + 1, false);
  }

  void usage(Words flags, const Words& libraries, int depth) {
    for (const std::string& library : libraries)
      flags.push_back("-l" + library);
    if (!flags.empty())
      add(Kind::reason, depth, "flags: " + quote_command(flags));
  }

  void step(const Step& taken, int depth, bool is_decisive) {
    add(Kind::command, depth, "$ " + quote_command(taken.command));
    add(Kind::output, depth + 1, taken.output);
    if (is_decisive && taken.end != "exit 0")
      add(Kind::output, depth + 1, format_text("[{}]", taken.end));
  }

  const Report& report_;
};

Words explainable_names(const Report& report) {
  Words names;
  const auto add = [&](const auto& values) {
    for (const auto& entry : values)
      names.push_back(entry.first);
  };
  add(report.options);
  add(report.backends);
  add(report.variables);
  add(report.probes);
  return names;
}

} // namespace

Explanation explain(const Report& report, const std::string& name) {
  const Words names = explainable_names(report);
  std::string subject = name;
  if (!has_word(names, name) && name.ends_with("_FLAGS"))
    subject.resize(name.size() - std::string_view("_FLAGS").size());
  if (!has_word(names, subject))
    throw InputError(
        format_text("this run has no option, backend, variable or probe called '{}'{}", name, suggestion(name, names)));
  ExplanationWalk walk(report);
  walk.visit(subject);
  for (const Report& slice : report.slices) {
    ExplanationWalk inner(slice);
    if (!inner.visit(subject))
      continue;
    walk.add(ExplanationWalk::Kind::reason, 1, format_text("for {} alone:", slice.slice));
    for (const Explanation::Line& line : inner.result.lines)
      walk.add(line.kind, line.depth + 2, line.text);
  }
  // A finding belongs here if it names something that failed on the way, or quotes the same words.
  for (const Finding& finding : report.findings)
    for (const auto& [question, answer] : walk.result.involved.probes)
      if (!went_well(answer) && (contains(finding.message, question) || contains(finding.reproduce, question) ||
                                 (!finding.evidence.empty() && !answer.evidence.empty() &&
                                  contains(answer.evidence.back().output, trim(finding.evidence)))))
        walk.result.involved.findings.push_back(finding);
  sort_findings(walk.result.involved.findings);
  return std::move(walk.result);
}

} // namespace buildprobe
