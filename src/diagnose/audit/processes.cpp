#include "diagnose/audit/processes.hpp"

#include "base/format.hpp"
#include "diagnose/audit/checks.hpp"
#include "diagnose/audit/elf_loader.hpp"
#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// A symbol that is missing for its ABI says more than the general warning of the same code.
Findings check_loaded_set(const LoadSet& set, BinaryTools& tools) {
  Findings findings;
  const auto add = [&](const Findings& more) { findings.insert(findings.end(), more.begin(), more.end()); };
  add(check_libraries(set));
  add(check_plug_ins(set));
  add(check_symbols(set));
  Findings runtimes = check_runtimes(set);
  std::erase_if(runtimes, [&](const Finding& finding) {
    return std::any_of(findings.begin(), findings.end(), [&](const Finding& one) { return one.code == finding.code; });
  });
  add(runtimes);
  add(check_side_effects(set, tools));
  return findings;
}

struct FindingOnCpus {
  Finding finding;
  Words cpus;
};

void add_for_cpu(const Finding& finding, const std::string& cpu, std::vector<FindingOnCpus>& all) {
  const auto same = std::find_if(all.begin(), all.end(),
                                 [&](const FindingOnCpus& one) { return one.finding.message == finding.message; });
  if (same == all.end())
    all.push_back({finding, {cpu}});
  else
    append_new(same->cpus, {cpu});
}

bool is_about_a_search(const Finding& finding) {
  return is_one_of(finding.code, {"missing-library", "library-not-on-path"});
}

} // namespace

std::vector<LoadSet> split_by_program(const LoadSet& named) {
  const auto is_named_program = [](const Loaded& one) {
    return one.binary.format == BinaryFormat::elf && one.starts_with_program();
  };
  std::vector<LoadSet> sets;
  for (const Loaded& program : named) {
    if (!is_named_program(program))
      continue;
    LoadSet& set = sets.emplace_back();
    for (const Loaded& one : named)
      if (&one == &program || !is_named_program(one))
        set.push_back(one);
  }
  if (sets.empty())
    sets.push_back(named);
  return sets;
}

CheckedProcess check_process(const LoadSet& roots, BinaryTools& tools, SearchOptions options,
                             const std::string& baseline) {
  std::vector<CpuKind> kinds = cpu_kinds(roots.front().binary.arch);
  const auto promised =
      std::find_if(kinds.begin(), kinds.end(), [&](const CpuKind& kind) { return kind.name == baseline; });
  const bool is_promised = promised != kinds.end();
  if (is_promised)
    kinds.erase(promised + 1, kinds.end());

  CheckedProcess process;
  std::vector<FindingOnCpus> all;
  bool some_cpu_finds_all = false;
  for (options.cpu = 0; options.cpu < kinds.size(); ++options.cpu) {
    process.oldest = roots;
    if (!load_dependencies(process.oldest, tools, options) && options.cpu == 0)
      kinds.resize(1);
    for (const Loaded& loaded : process.oldest)
      append_new(process.files, {loaded.binary.path});
    bool finds_all = true;
    for (const Finding& finding : check_loaded_set(process.oldest, tools)) {
      add_for_cpu(finding, kinds[options.cpu].name, all);
      finds_all = finds_all && !(is_about_a_search(finding) && finding.severity == Severity::error);
    }
    some_cpu_finds_all = some_cpu_finds_all || finds_all;
  }
  for (auto& [finding, cpus] : all) {
    if (cpus.size() < kinds.size()) {
      finding.message += format_text(". This holds only on some CPUs: {}", listing(cpus));
      // To ship a library for newer CPUs alone is a choice, unless the baseline promises more.
      if (is_about_a_search(finding) && some_cpu_finds_all && !is_promised)
        finding.severity = Severity::note;
    }
    process.findings.push_back(std::move(finding));
  }
  return process;
}

} // namespace buildprobe
