// A library that links may still fail to load, or load and then crash. Loading it to find out would run its code, and
// is impossible for another target. So the files are only read (binary_tools.hpp), the loader's search for
// their dependencies is imitated (load_set.hpp), and the checks (checks.hpp) look at what one process would then hold.
#include "diagnose/audit/audit.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/audit/processes.hpp"
#include "diagnose/levels.hpp"
#include "diagnose/objects/object_audit.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Files can share a process only if they agree in both.
using ProcessKind = std::pair<BinaryFormat, std::string>;

struct FormatNames {
  const char* title;
  const char* usual_os;
};

const FormatNames& names_of_format(BinaryFormat format) {
  static constexpr FormatNames rows[] = {{"ELF", "linux"}, {"Mach-O", "macos"}, {"PE", "windows"}};
  return rows[static_cast<std::size_t>(format)];
}

Target target_of_binary(const Binary& binary) {
  const char* endian = is_one_of(binary.arch, {"s390x", "ppc64"}) ? "big" : "little";
  return {.arch = binary.arch, .os = names_of_format(binary.format).usual_os, .endian = endian};
}

Finding mixed_kinds_finding(const std::map<ProcessKind, LoadSet>& processes) {
  Words kinds;
  for (const auto& [kind, set] : processes)
    kinds.push_back(
        format_text("{} is {} {}", set.front().binary.path, names_of_format(kind.first).title, kind.second));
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

void append_findings(Findings& findings, const Findings& more) {
  findings.insert(findings.end(), more.begin(), more.end());
}

InputError foreign_baseline(const std::string& file, const std::string& baseline, const std::string& arch) {
  return {{file}, format_text("the baseline {} is not for this file's architecture, {}", baseline, arch)};
}

/// With all its features, the inherited ones too.
Baseline whole_baseline(const std::string& name, const Words& architectures, const Catalog& catalog,
                        const BaselineReader& read_baseline) {
  if (!catalog.baselines.contains(name))
    return read_baseline(architectures);
  return {.name = name, .arch = catalog.baselines.at(name).arch, .features = baseline_features(catalog, name)};
}

/// All are taken for parts of one link. Without a baseline, that of their architecture's oldest CPUs applies.
void audit_objects(const Words& files, const AuditRequest& request, const Catalog& catalog, CommandRunner& runner,
                   const BaselineReader& read_baseline, Audit& audit) {
  objects::ObjectAudit objects(catalog, runner, request.jobs);
  std::vector<std::size_t> link;
  std::map<std::string, std::string> first_by_arch;
  for (const std::string& path : files)
    for (const std::size_t index : objects.add(path, path)) {
      link.push_back(index);
      if (const objects::ObjectFile& object = objects.at(index); !object.arch.empty())
        first_by_arch.try_emplace(object.arch, object.name);
    }
  append(audit.files, files);
  append_findings(audit.findings, objects.unexamined());
  if (first_by_arch.empty())
    return;
  const auto& [arch, first] = *first_by_arch.begin();
  if (audit.target.arch.empty())
    audit.target = target_of_binary({.arch = arch});
  if (first_by_arch.size() > 1) {
    const auto& [other_arch, other] = *first_by_arch.rbegin();
    audit.findings.push_back({.code = "mixed-architectures",
                              .severity = Severity::error,
                              .message = format_text("These files cannot be linked together: {} is {} and {} is {}",
                                                     first, arch, other, other_arch),
                              .fix = "Build all of them for one target, or audit them apart"});
    return;
  }
  const std::string name = request.baseline.empty() ? lowest_level(catalog, arch) : request.baseline;
  const Baseline baseline = whole_baseline(name, {arch}, catalog, read_baseline);
  if (!has_word(baseline.arch, arch))
    throw foreign_baseline(first, name, arch);
  objects.disassemble(baseline.features);
  append_findings(audit.findings, objects.leaks({link}, name));
  append_findings(audit.findings, objects.wide_code(name));
}

Audit audit_linked_files(const AuditRequest& request, const Catalog& catalog, CommandRunner& runner,
                         const BaselineReader& read_baseline) {
  BinaryTools tools(runner);
  Audit audit;
  std::map<ProcessKind, LoadSet> processes;
  const Words roots = distinct_files(concat(request.hosts, request.files));
  for (const std::string& path : roots)
    for (Binary& binary : tools.read(path)) {
      if (audit.target.arch.empty())
        audit.target = target_of_binary(binary);
      LoadSet& set = processes[{binary.format, binary.arch}];
      const Loaded::Origin origin = has_word(request.files, path) ? Loaded::Origin::named : Loaded::Origin::host;
      set.push_back({.binary = std::move(binary), .origin = origin});
    }
  // A universal file has several architectures. Only those that every file has can make a process.
  const auto is_partial = [&](const auto& process) { return process.second.size() < roots.size(); };
  if (std::all_of(processes.begin(), processes.end(), is_partial))
    audit.findings.push_back(mixed_kinds_finding(processes));
  else
    std::erase_if(processes, is_partial);

  Words architectures;
  for (const auto& process : processes)
    append_new(architectures, {process.first.second});
  const Baseline baseline =
      request.baseline.empty() ? Baseline{} : whole_baseline(request.baseline, architectures, catalog, read_baseline);
  bool baseline_applies = false;
  for (const auto& [kind, named] : processes)
    for (const LoadSet& roots_of_one : split_by_program(named)) {
      const CheckedProcess process = check_process(roots_of_one, tools, request.search, request.baseline);
      append_findings(audit.findings, process.findings);
      append_new(audit.files, process.files);
      if (has_word(baseline.arch, kind.second)) {
        baseline_applies = true;
        append_findings(audit.findings, check_needed_levels(process.oldest, baseline, catalog));
        append_findings(audit.findings, check_instructions(process.oldest, tools, request.baseline, baseline.features));
      }
    }
  if (!request.baseline.empty() && !baseline_applies)
    throw foreign_baseline(request.files.front(), request.baseline, audit.target.arch);
  return audit;
}

} // namespace

Audit audit_binaries(const AuditRequest& request, const Catalog& catalog, CommandRunner& runner,
                     const BaselineReader& read_baseline) {
  AuditRequest linked = request;
  std::erase_if(linked.files, objects::is_object_file);
  Words unlinked = request.files;
  std::erase_if(unlinked, [&](const std::string& path) { return has_word(linked.files, path); });
  Audit audit;
  if (!linked.files.empty())
    audit = audit_linked_files(linked, catalog, runner, read_baseline);
  if (!unlinked.empty())
    audit_objects(distinct_files(unlinked), request, catalog, runner, read_baseline, audit);
  sort_findings(audit.findings);
  return audit;
}

} // namespace buildprobe
