#include "pipeline/doctor.hpp"

#include "base/quote.hpp"
#include "diagnose/toolchain/baselines.hpp"
#include "frontends/build_folders.hpp"
#include "model/language.hpp"
#include "pipeline/steps.hpp"
#include "probe/identify.hpp"

namespace buildprobe {
namespace {

/// A compiler that the user named or gave flags must be there, and C's if none was named.
std::set<Language> configured_languages(const ToolchainRequest& request) {
  std::set<Language> configured = named_languages(request);
  if (configured.empty())
    configured.insert(Language::c);
  for (const LanguageInfo& row : languages())
    if (row.on_request && !(request.*row.flags).empty())
      configured.insert(row.language);
  return configured;
}

Finding unusable_compiler_finding(const ToolchainRequest& request, const LanguageInfo& row, const std::string& why) {
  Finding finding{.code = "broken-toolchain", .severity = Severity::error, .message = why};
  if (const Words& command = request.*row.command; !command.empty()) {
    const std::string file = source_name(row.language);
    finding.culprits = {row.compiler_variable + "=" + quote_command(command)};
    finding.reproduce = command_writing(row.empty_program, file) + " && " +
                        quote_command(concat(concat(command, request.*row.flags), {"-c", file}));
  }
  return finding;
}

/// Identifies all compilers that work. Returns false if the first is not among them, since the others follow it.
bool identify_usable(Workspace& workspace, const ToolchainRequest& given, ToolchainDiagnosis& diagnosis) {
  std::set<Language> needed = configured_languages(given);
  std::set<Language> wanted;
  for (const LanguageInfo& row : languages())
    if (!row.on_request)
      wanted.insert(row.language);
  diagnosis.report.toolchain.request = given;
  try {
    identify_into(diagnosis.report, workspace, given, needed, wanted);
    return true;
  } catch (const UnusableCompiler& error) {
    diagnosis.unusable_compiler = error.what();
  }
  ToolchainRequest usable = given;
  bool has_first = true;
  for (const LanguageInfo& row : languages()) {
    if (!is_standalone(row.language) || (row.on_request && !needed.contains(row.language)))
      continue;
    try {
      identify_toolchain(workspace.invoker, given, workspace.catalog, {row.language});
    } catch (const UnusableCompiler& error) {
      if (needed.erase(row.language) > 0 || error.cause != Cause::missing_tool)
        diagnosis.report.findings.push_back(unusable_compiler_finding(given, row, error.what()));
      wanted.erase(row.language);
      usable.*row.command = {};
      if (row.language == Language::c && !given.cc.empty())
        has_first = false;
    }
  }
  if (needed.empty() && wanted.contains(Language::c))
    needed.insert(Language::c);
  if (!has_first || needed.empty())
    return false;
  identify_into(diagnosis.report, workspace, usable, needed, wanted);
  return true;
}

void note_absent_languages(const ToolchainRequest& request, ToolchainDiagnosis& diagnosis) {
  for (const LanguageInfo& row : languages()) {
    if (!is_standalone(row.language) || diagnosis.report.toolchain.compilers.contains(row.language))
      continue;
    std::string reason = "no compiler for it was found";
    if (!(request.*row.command).empty())
      reason = "its compiler does not work";
    else if (row.on_request && (request.*row.flags).empty())
      reason = row.compiler_variable + " is not set";
    diagnosis.coverage.omitted.push_back({row.title, reason});
  }
}

} // namespace

ToolchainDiagnosis diagnose_toolchain(Workspace& workspace, const std::string& baseline) {
  const ToolchainRequest request = workspace.request();
  ToolchainDiagnosis diagnosis;
  if (!identify_usable(workspace, request, diagnosis)) {
    diagnosis.coverage = {{"whether the compilers start"}, {{"all else", "a compiler does not"}}};
    return diagnosis;
  }
  note_absent_languages(request, diagnosis);
  Report& report = diagnosis.report;
  const std::unique_ptr<Executor> executor = workspace.executor(report.toolchain);
  const ToolchainUnderTest tested{workspace.invoker, workspace.catalog, report.toolchain, *executor};
  if (!baseline.empty() && baseline != "native")
    workspace.catalog.baselines[baseline] = learn_baseline(tested, {baseline});
  add_findings(report, find_toolchain_faults(tested, baseline, diagnosis.coverage));
  return diagnosis;
}

BuildFolderDiagnosis diagnose_build_folder(Workspace& workspace, const std::string& path, Progress* progress) {
  const BuildFolder folder = read_any_build_folder(path, *workspace.runner);
  return {recheck_build_folder(workspace.invoker, workspace.catalog, folder, progress),
          folder.system->name() + " " + folder.version};
}

} // namespace buildprobe
