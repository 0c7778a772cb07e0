#include "cli/run_summary.hpp"

#include "base/quote.hpp"
#include "cli/terminal.hpp"
#include "emit/outputs.hpp"
#include "model/ranking.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::size_t line_width = 110;

std::string shortened(const std::string& text, std::size_t width) {
  const std::string line = replace_all(text, "\n", " ");
  if (line.size() <= width)
    return line;
  // The words of a compiler's error say more than the path before them.
  if (const std::size_t path = line.find(": /"), error = line.find("error: ");
      path < error && error != std::string::npos)
    return shortened(line.substr(0, path + 2) + line.substr(error + 7), width);
  const std::size_t space = line.rfind(' ', width - 4);
  return line.substr(0, space == std::string::npos ? width - 4 : space) + " ...";
}

bool is_for_another_target(const Decision& decision, const Report& report) {
  const auto foreign = [&](const std::string& question) {
    return report.probes.contains(question) && report.probes.at(question).cause == Cause::other_architecture;
  };
  return !decision.value && !decision.questions.empty() &&
         std::all_of(decision.questions.begin(), decision.questions.end(), foreign);
}

void print_decisions(const std::map<std::string, Decision>& decisions, const Report& report, std::size_t width,
                     Words& foreign) {
  for (const auto& [name, decision] : decisions) {
    if (is_for_another_target(decision, report)) {
      foreign.push_back(name);
      continue;
    }
    print(Stream::results, padded(name, width));
    print(Stream::results, decision.value ? "on   " : "off  ", decision.value ? Style::good : Style::caution);
    const bool is_enabled_backend = decision.value && report.backends.contains(name);
    const std::string proof = !is_enabled_backend ? "" : decision.verified ? "verified: " : "not verified: ";
    const std::string reason = proof + (decision.because.empty() ? "" : decision.because[0]);
    print(Stream::results, shortened(reason, line_width - width) + "\n");
  }
}

void print_rankings(const Results& results) {
  const auto rankings = rank_by_speed(results);
  std::size_t width = 0;
  for (const auto& entry : rankings)
    width = std::max(width, entry.first.size() + 2);
  if (!rankings.empty())
    print(Stream::results, "\nSpeed on this machine, fastest first:\n");
  for (const auto& [family, ids] : rankings) {
    Words entries;
    for (const std::string& id : ids)
      entries.push_back((id == family ? "" : id.substr(family.size() + 1) + " ") + speed_text(results.at(id)));
    print(Stream::results, padded(family, width) + join(entries, ", ") + "\n");
  }
}

} // namespace

void print_run_summary(const Report& report, const std::string& folder) {
  print_toolchain(report.toolchain);
  std::size_t width = 0;
  for (const auto* decisions : {&report.backends, &report.options})
    for (const auto& entry : *decisions)
      width = std::max(width, std::min<std::size_t>(entry.first.size(), 40) + 2);
  print(Stream::results, "\n");
  Words foreign;
  print_decisions(report.backends, report, width, foreign);
  print_decisions(report.options, report, width, foreign);
  Words unset;
  for (const auto& [name, variable] : report.variables)
    if (!variable.value && !variable.is_seed)
      unset.push_back(name);
  if (!unset.empty())
    print(Stream::results, shortened("variables without a value: " + join(unset, " "), line_width) + "\n");
  if (!foreign.empty())
    print(Stream::results, "off, for other targets: " + join(foreign, " ") + "\n", Style::faint);
  print_rankings(report.probes);
  if (!report.findings.empty())
    print(Stream::results, "\n");
  print_findings(Stream::results, report.findings, true);
  if (!report.checked_against.empty())
    print(Stream::results, "\nThe names are those of " + join(report.checked_against, ", ") + ".\n", Style::faint);
  const std::string where = folder == "buildprobe-out" ? "" : " -o " + quote_shell(folder);
  print(Stream::results, "\nWrote " + folder + ". `buildprobe explain NAME" + where + "` gives the evidence. Next:\n");
  const std::string usage = usage_text(report, folder);
  for (const std::string_view line : split_lines(usage))
    print(Stream::results, "  " + std::string(line) + "\n", Style::strong);
}

} // namespace buildprobe
