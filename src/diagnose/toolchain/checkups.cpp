#include "base/error.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/toolchain/examinations.hpp"
#include "diagnose/wording.hpp"
#include "format/diagnosis_data.hpp"
#include "model/names.hpp"
#include "probe/engine.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string printed_by(const Result& result) {
  std::string text;
  for (const Step& step : result.evidence)
    text += step.output;
  return text;
}

/// What `audit` finds among the runtimes that the probe's program would load.
std::optional<Finding> audit_finding(const ToolchainUnderTest& tested, const RunJob& job, const std::string& code) {
  const fs::path program = tested.invoker.make_folder() / "probe";
  write_file(program, *job.program.bytes);
  LoggingRunner runner(tested.invoker);
  BinaryTools tools(runner);
  try {
    LoadSet set{{.binary = tools.read(path_text(program)).front()}};
    load_dependencies(set, tools, {});
    set.front().binary.path = "the program";
    for (const Finding& finding : check_runtimes(set))
      if (finding.code == code)
        return finding;
  } catch (const std::runtime_error&) {
    return std::nullopt; // The binary tools are optional here, and know only some formats.
  }
  return std::nullopt;
}

/// The finding, without culprits, if the probe's answer is the one that the checkup looks for.
std::optional<Finding> observe(const ToolchainUnderTest& tested, const Checkup& checkup, Engine& engine) {
  const Result result = engine.answer({checkup.probe}).at(checkup.probe);
  Finding finding{.code = checkup.code,
                  .severity = from_name<Severity>(checkup.severity).value_or(Severity::warning),
                  .message = replace_all(checkup.message, "{libraries}", "-l" + join(result.libraries, " -l")),
                  .fix = replace_all(checkup.fix, "{libraries}", "-l" + join(result.libraries, " -l")),
                  .evidence = result.evidence.empty() ? result.reason : excerpt(result.evidence.back().output, 6)};
  bool holds = false;
  if (checkup.when == "builds") {
    holds = result.builds == Builds::yes;
  } else if (checkup.when == "fails") {
    holds = result.builds == Builds::no && result.cause != Cause::other_architecture;
  } else if (checkup.when == "runs-wrong") {
    holds = result.runs == Runs::wrong;
  } else if (checkup.when == "needs-library") {
    holds = finding.fix_tested = result.builds == Builds::yes && !result.libraries.empty();
  } else if (const std::optional<RunJob> job = engine.program_of(checkup.probe); job && job->program.bytes) {
    const std::optional<Finding> audited = audit_finding(tested, *job, checkup.code);
    holds = audited.has_value();
    finding.evidence = audited ? audited->evidence + "\n" + finding.evidence : "";
  }
  if (!holds)
    return std::nullopt;
  if (checkup.when == "fails" || checkup.when == "runs-wrong")
    for (const Symptom& symptom : tested.catalog.probes.at(checkup.probe).symptoms)
      if (!symptom.message.empty() && contains(printed_by(result), symptom.match)) {
        finding.code = symptom.code;
        finding.message = symptom.message;
        finding.fix = symptom.fix;
        break;
      }
  if (trim(finding.evidence).empty())
    finding.evidence =
        checkup.probe + " builds" + (result.libraries.empty() ? "" : " only with -l" + join(result.libraries, " -l"));
  return finding;
}

void trace_to_flags(const ToolchainUnderTest& tested, const Checkup& checkup, const Compiler& compiler,
                    Finding& finding) {
  const FaultTest shows = [&](const Compiler& variant) {
    const Toolchain toolchain = tested.with(variant);
    Engine engine(tested.invoker, toolchain, tested.catalog, tested.executor);
    return observe(tested, checkup, engine).has_value();
  };
  finding.reproduce = check_command(tested, compiler, {checkup.probe});
  if (finding.fix_tested) {
    finding.culprits = find_culprits(compiler, shows);
    // What the target needs is a fact; what the user's flags bring about is a surprise.
    if (!finding.culprits.empty())
      finding.severity = std::min(finding.severity, Severity::warning);
    return;
  }
  if (blame_flags(finding, compiler, shows))
    return;
  std::vector<Words> remedies;
  for (const std::string& remedy : checkup.remedies)
    remedies.push_back(split_words(remedy));
  // A remedy that only breaks the build cures nothing.
  try_adding(finding, compiler, remedies, [&](const Compiler& variant) {
    const Toolchain toolchain = tested.with(variant);
    Engine engine(tested.invoker, toolchain, tested.catalog, tested.executor);
    return !engine.answer({checkup.probe}).at(checkup.probe).usable() || observe(tested, checkup, engine).has_value();
  });
}

} // namespace

Findings run_checkups(const ToolchainUnderTest& tested) {
  if (tested.toolchain.request.compile_only || tested.toolchain.target.os == "none")
    return {};
  std::vector<Checkup> checkups = builtin_checkups();
  std::erase_if(checkups, [&](const Checkup& checkup) {
    return !tested.toolchain.compilers.contains(tested.catalog.probes.at(checkup.probe).language);
  });
  Engine engine(tested.invoker, tested.toolchain, tested.catalog, tested.executor);
  Words questions;
  for (const Checkup& checkup : checkups)
    append_new(questions, {checkup.probe});
  engine.answer(questions);
  Findings findings;
  Words explained;
  for (const Checkup& checkup : checkups) {
    std::optional<Finding> finding =
        has_word(explained, checkup.probe) ? std::nullopt : observe(tested, checkup, engine);
    const auto same = [&](const Finding& earlier) { return earlier.message == finding->message; };
    if (!finding || std::any_of(findings.begin(), findings.end(), same))
      continue;
    const Language language = tested.catalog.probes.at(checkup.probe).language;
    trace_to_flags(tested, checkup, tested.toolchain.compilers.at(language), *finding);
    explained.push_back(checkup.probe);
    findings.push_back(std::move(*finding));
  }
  return findings;
}

} // namespace buildprobe
