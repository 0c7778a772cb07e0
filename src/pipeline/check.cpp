#include "pipeline/check.hpp"

#include "diagnose/toolchain/doctor.hpp"
#include "pipeline/each_slice.hpp"
#include "pipeline/profile_inputs.hpp"
#include "probe/identify.hpp"

namespace buildprobe {
namespace {

void answer_with_errors(const Words& questions, Cause cause, Report& report) {
  for (const std::string& question : questions) {
    Result& result = report.probes[question];
    result.builds = Builds::error;
    result.cause = cause;
    result.reason = "the toolchain is unusable";
  }
}

void answer_for_slice(Workspace& workspace, const ToolchainRequest& request, const Words& questions, Progress* progress,
                      Report& report) {
  const std::set<Language> needed = languages_for(with_questions_for_inputs(workspace, questions), workspace.catalog);
  try {
    identify_into(report, workspace, request, needed);
  } catch (const UnusableCompiler& error) {
    report.toolchain.request = request;
    report.findings = {{"broken-toolchain", Severity::error, error.what()}};
    return answer_with_errors(questions, error.cause, report);
  }
  const Sanity sanity = check_sanity_into(report, workspace);
  if (sanity.health != Sanity::Health::sound)
    explain_sanity_into(report, workspace);
  if (sanity.health == Sanity::Health::broken)
    return answer_with_errors(questions, sanity.cause, report);
  Prober prober(workspace, report.toolchain, questions, progress);
  report.probes = prober.engine.answer(questions);
  const ToolchainUnderTest tested{workspace.invoker, workspace.catalog, report.toolchain, *prober.executor};
  add_findings(report, find_faults_in_answers(tested, prober.engine));
  sort_findings(report.findings);
}

} // namespace

Report answer_questions(Workspace& workspace, const Words& questions, const ProgressFactory& make_progress) {
  load_profiles_of_probes(workspace, questions);
  Report report;
  for_each_slice(workspace, report, [&](const ToolchainRequest& request, Report& slice) {
    const std::unique_ptr<Progress> progress = make_progress();
    answer_for_slice(workspace, request, questions, progress.get(), slice);
  });
  return report;
}

} // namespace buildprobe
