#include "diagnose/audit/audit.hpp"

#include "base/error.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Files can share a process only if they agree in both.
using ProcessKind = std::pair<BinaryFormat, std::string>;

std::string kind_text(const ProcessKind& kind) {
  return Words{"ELF", "Mach-O", "PE"}[static_cast<std::size_t>(kind.first)] + " " + kind.second;
}

Finding mixed_kinds_finding(const std::map<ProcessKind, LoadSet>& processes) {
  Words kinds;
  for (const auto& [kind, set] : processes)
    kinds.push_back(set.front().binary.path + " is " + kind_text(kind));
  return {.code = "mixed-architectures",
          .severity = Severity::error,
          .message = "These files cannot be loaded together: " + listing(kinds),
          .fix = "Build all of them for one target, or audit them apart"};
}

Words distinct_files(const Words& paths) {
  Words files;
  for (const std::string& path : paths) {
    std::error_code error;
    const auto same = [&](const std::string& kept) { return fs::equivalent(to_path(kept), to_path(path), error); };
    if (std::none_of(files.begin(), files.end(), same))
      files.push_back(path);
  }
  return files;
}

void add_findings(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

/// A symbol that is missing for its ABI says more than the general warning of the same code.
Findings check_process(const LoadSet& set) {
  Findings findings = check_libraries(set);
  add_findings(findings, check_symbols(set));
  const auto has_code = [&](const std::string& code) {
    return std::any_of(findings.begin(), findings.end(), [&](const Finding& one) { return one.code == code; });
  };
  Findings runtimes = check_runtimes(set);
  std::erase_if(runtimes, [&](const Finding& finding) { return has_code(finding.code); });
  add_findings(findings, runtimes);
  return findings;
}

} // namespace

Audit audit_binaries(const AuditRequest& request, const Catalog& catalog, CommandRunner& runner) {
  const Words features = request.baseline.empty() ? Words{} : baseline_features(catalog, request.baseline);
  BinaryTools tools(runner);
  Audit audit;
  std::map<ProcessKind, LoadSet> processes;
  const Words roots = distinct_files(concat(request.hosts, request.files));
  for (const std::string& path : roots)
    for (Binary& binary : tools.read(path)) {
      if (audit.target.arch.empty())
        audit.target = {.arch = binary.arch,
                        .os = Words{"linux", "macos", "windows"}[static_cast<std::size_t>(binary.format)],
                        .endian = is_one_of(binary.arch, {"s390x", "ppc64"}) ? "big" : "little"};
      LoadSet& set = processes[{binary.format, binary.arch}];
      set.push_back({.binary = std::move(binary),
                     .origin = has_word(request.files, path) ? Loaded::Origin::named : Loaded::Origin::host});
    }
  const auto is_partial = [&](const auto& process) { return process.second.size() < roots.size(); };
  if (std::all_of(processes.begin(), processes.end(), is_partial))
    audit.findings.push_back(mixed_kinds_finding(processes));
  else
    std::erase_if(processes, is_partial);

  bool baseline_applies = false;
  for (auto& [kind, set] : processes) {
    load_dependencies(set, tools, request.search);
    add_findings(audit.findings, check_process(set));
    if (!request.baseline.empty() && has_word(catalog.baselines.at(request.baseline).arch, kind.second)) {
      baseline_applies = true;
      add_findings(audit.findings, check_instructions(set, tools, request.baseline, features));
    }
    for (const Loaded& loaded : set)
      append_new(audit.files, {loaded.binary.path});
  }
  if (!request.baseline.empty() && !baseline_applies)
    throw InputError({request.files.front()},
                     "the baseline " + request.baseline + " is not for this file's architecture, " + audit.target.arch);
  sort_findings(audit.findings);
  return audit;
}

} // namespace buildprobe
