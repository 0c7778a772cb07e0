#include "pipeline/doctor.hpp"

#include "diagnose/toolchain/baselines.hpp"
#include "diagnose/toolchain/doctor.hpp"
#include "frontends/build_folders.hpp"
#include "model/language.hpp"
#include "pipeline/steps.hpp"

namespace buildprobe {

Report diagnose_toolchain(Workspace& workspace, const std::string& baseline) {
  const ToolchainRequest request = workspace.request();
  // A compiler that the user named must be there, and C's if none was named. The others are diagnosed if they are.
  std::set<Language> needed = named_languages(request);
  if (needed.empty())
    needed.insert(Language::c);
  std::set<Language> wanted;
  for (const LanguageInfo& row : languages())
    if (!row.on_request)
      wanted.insert(row.language);

  Report report;
  identify_into(report, workspace, request, needed, wanted);
  const std::unique_ptr<Executor> executor = workspace.executor(report.toolchain);
  const ToolchainUnderTest tested{workspace.invoker, workspace.catalog, report.toolchain, *executor};
  if (!baseline.empty() && baseline != "native")
    workspace.catalog.baselines[baseline] = learn_baseline(tested, {baseline});
  report.findings = find_toolchain_faults(tested, baseline);
  return report;
}

BuildFolderDiagnosis diagnose_build_folder(Workspace& workspace, const std::string& path, Progress* progress) {
  const BuildFolder folder = read_any_build_folder(path, *workspace.runner);
  return {recheck_build_folder(workspace.invoker, workspace.catalog, folder, progress),
          folder.system->name() + " " + folder.version};
}

} // namespace buildprobe
