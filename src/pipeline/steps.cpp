#include "pipeline/steps.hpp"

#include "diagnose/toolchain/passes.hpp"
#include "model/language.hpp"
#include "pipeline/profile_inputs.hpp"
#include "probe/identify.hpp"

namespace buildprobe {

std::set<Language> named_languages(const ToolchainRequest& request) {
  std::set<Language> named;
  for (const LanguageInfo& row : languages())
    if (is_standalone(row.language) && !(request.*row.command).empty())
      named.insert(row.language);
  return named;
}

void identify_into(Report& report, Workspace& workspace, const ToolchainRequest& request,
                   const std::set<Language>& needed, const std::set<Language>& wanted) {
  report.toolchain = identify_toolchain(workspace.invoker, request, workspace.catalog, needed, wanted);
}

Sanity check_sanity_into(Report& report, Workspace& workspace) {
  Sanity sanity = check_sanity(workspace.invoker, report.toolchain);
  report.findings = sanity.findings;
  return sanity;
}

void explain_sanity_into(Report& report, Workspace& workspace) {
  const std::unique_ptr<Executor> executor = make_local_executor(workspace.invoker, report.toolchain);
  Findings findings = diagnose_sanity({workspace.invoker, workspace.catalog, report.toolchain, *executor}).findings;
  sort_findings(findings);
  // A fault of the machine's may have passed since.
  if (!findings.empty())
    report.findings = std::move(findings);
}

void add_findings(Report& report, const Findings& findings) {
  report.findings.insert(report.findings.end(), findings.begin(), findings.end());
}

Prober::Prober(Workspace& workspace, const Toolchain& toolchain, const Words& questions, Progress* progress)
    : executor(workspace.executor(toolchain, questions)),
      engine(workspace.invoker, toolchain, workspace.catalog, *executor, progress) {
  give_profile_inputs(workspace, toolchain, engine, *executor, questions);
}

} // namespace buildprobe
