#include "pipeline/check.hpp"

#include "diagnose/toolchain/doctor.hpp"
#include "exec/parallel.hpp"
#include "model/language.hpp"
#include "pipeline/each_slice.hpp"
#include "pipeline/profile_inputs.hpp"
#include "probe/identify.hpp"

#include <algorithm>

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

/// Whether the questions only drive one compiler, so that asking them of a toolchain that proves broken does no harm.
bool may_start_early(const Workspace& workspace, const ToolchainRequest& request, const Words& questions,
                     const std::set<Language>& needed) {
  const Settings& settings = workspace.invoker.settings();
  const auto is_probe = [](const std::string& question) { return !contains(question, ":"); };
  return settings.jobs > 1 && settings.batch && needed.size() == 1 && is_c_or_cxx(*needed.begin()) &&
         !request.compile_only && request.runner.empty() && std::none_of(questions.begin(), questions.end(), is_probe);
}

/// Keeps the other cores busy while the control of the sanity check links. If that fails, the engine is stopped and
/// nothing is returned, since each of its links might fail as slowly.
std::optional<Results> answer_beside_control(Invoker& invoker, const Compiler& compiler, Engine& engine,
                                             const Words& questions) {
  std::optional<Results> answers;
  try {
    parallel_for(2, 2, [&](std::size_t part) {
      if (part == 0)
        invoker.set_interrupted(!build_control(invoker, compiler, false).ok());
      else
        answers = engine.answer(questions);
    });
  } catch (const Interrupted&) {
    throw_if_interrupted();
  }
  invoker.set_interrupted(false);
  return answers;
}

void answer_for_slice(Workspace& workspace, const ToolchainRequest& request, const Words& questions, Progress* progress,
                      Report& report) {
  const std::set<Language> needed = languages_for(with_questions_for_inputs(workspace, questions), workspace.catalog);
  const bool starts_early = may_start_early(workspace, request, questions, needed);
  try {
    report.toolchain = identify_toolchain(workspace.invoker, request, workspace.catalog, needed, {},
                                          starts_early ? Stage::compile : Stage::link);
  } catch (const UnusableCompiler& error) {
    report.toolchain.request = request;
    report.findings = {{"broken-toolchain", Severity::error, error.what()}};
    return answer_with_errors(questions, error.cause, report);
  }
  std::optional<Prober> prober;
  std::optional<Results> answers;
  if (const Compiler& compiler = report.toolchain.compilers.begin()->second;
      starts_early && compile_of_control(workspace.invoker, compiler).ok()) {
    prober.emplace(workspace, report.toolchain, questions, progress);
    answers = answer_beside_control(workspace.invoker, compiler, prober->engine, questions);
  }
  const Sanity sanity = check_sanity_into(report, workspace);
  if (sanity.health != Sanity::Health::sound)
    explain_sanity_into(report, workspace);
  if (sanity.health == Sanity::Health::broken)
    return answer_with_errors(questions, sanity.cause, report);
  if (!prober)
    prober.emplace(workspace, report.toolchain, questions, progress);
  report.probes = answers ? std::move(*answers) : prober->engine.answer(questions);
  const ToolchainUnderTest tested{workspace.invoker, workspace.catalog, report.toolchain, *prober->executor};
  add_findings(report, find_faults_in_answers(tested, prober->engine));
  sort_findings(report.findings);
}

} // namespace

void start_on_toolchain(Workspace& workspace, const std::string& question) {
  try {
    if (contains(question, ":") && languages_for({question}, Catalog{}).contains(Language::c))
      survey_compiler(workspace.invoker, workspace.request(), Language::c);
  } catch (const InputError&) {
    return;
  }
}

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
