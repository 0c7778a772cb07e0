#include "cli/run_summary.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "cli/terminal.hpp"
#include "emit/outputs.hpp"
#include "model/ranking.hpp"
#include "pipeline/output_folder.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Reasons are cut to keep each decision on one line of a wide terminal. `explain` has them in full.
constexpr std::size_t line_width = 110;

std::string shortened(const std::string& text, std::size_t width) {
  const std::string line = replace_all(text, "\n", " ");
  if (line.size() <= width)
    return line;
  // The words of a compiler's error say more than the path before them, so "X: /path: error: Y" becomes "X: Y".
  constexpr std::string_view error_label = "error: ";
  const std::size_t path = line.find(": /");
  const std::size_t error = line.find(error_label);
  if (path < error && error != std::string::npos)
    return shortened(format_text("{}: {}", line.substr(0, path), line.substr(error + error_label.size())), width);

  constexpr std::string_view ellipsis = " ...";
  const std::size_t room = width - ellipsis.size();
  const std::size_t end = std::min(line.rfind(' ', room), room); // At a space, if there is one.
  return line.substr(0, end).append(ellipsis);
}

bool is_for_another_target(const Decision& decision, const Report& report) {
  const auto foreign = [&](const std::string& question) {
    return report.probes.contains(question) && report.probes.at(question).cause == Cause::other_architecture;
  };
  return !decision.value && !decision.questions.empty() &&
         std::all_of(decision.questions.begin(), decision.questions.end(), foreign);
}

/// Those that are off only because they are for another architecture are not printed, but added to `foreign`.
void print_decisions(const std::map<std::string, Decision>& decisions, const Report& report, std::size_t width,
                     Words& foreign) {
  for (const auto& [name, decision] : decisions) {
    if (is_for_another_target(decision, report)) {
      foreign.push_back(name);
      continue;
    }
    print(Stream::results, padded(name, width));
    if (decision.value)
      print(Stream::results, "on   ", Style::good);
    else
      print(Stream::results, "off  ", Style::caution);
    std::string reason;
    if (decision.value && report.backends.contains(name))
      reason = decision.verified ? "verified: " : "not verified: ";
    if (!decision.because.empty())
      reason += decision.because.front();
    print(Stream::results, shortened(reason, line_width - width) + "\n");
  }
}

void print_rankings(const Results& results) {
  const auto rankings = rank_by_speed(results);
  std::size_t width = 0;
  for (const auto& entry : rankings)
    width = std::max(width, entry.first.size() + column_gap);
  if (!rankings.empty())
    print(Stream::results, "\nSpeed on this machine, fastest first:\n");
  for (const auto& [family, ids] : rankings) {
    Words entries;
    for (const std::string& id : ids) {
      std::string entry = speed_text(results.at(id));
      if (id != family) // The id of a variant is the family's, a dot, and a name of its own.
        entry = format_text("{} {}", id.substr(family.size() + 1), entry);
      entries.push_back(entry);
    }
    print(Stream::results, format_text("{}{}\n", padded(family, width), join(entries, ", ")));
  }
}

} // namespace

void print_run_summary(const Report& report, const std::string& folder) {
  print_toolchain(report.toolchain);
  std::size_t width = 0;
  for (const auto* decisions : {&report.backends, &report.options})
    for (const auto& entry : *decisions)
      width = std::max(width, name_column_width(entry.first));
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
    print(Stream::results, format_text("off, for other targets: {}\n", join(foreign, " ")), Style::faint);
  print_rankings(report.probes);
  if (!report.findings.empty())
    print(Stream::results, "\n");
  print_findings(Stream::results, report.findings, true);
  if (!report.checked_against.empty())
    print(Stream::results, format_text("\nThe names are those of {}.\n", join(report.checked_against, ", ")),
          Style::faint);
  const std::string where = folder == default_output_folder ? "" : " -o " + quote_shell(folder);
  print(Stream::results,
        format_text("\nWrote {}. `buildprobe explain NAME{}` gives the evidence. Next:\n", folder, where));
  const std::string usage = usage_text(report, folder);
  for (const std::string_view line : split_lines(usage))
    print(Stream::results, format_text("  {}\n", line), Style::strong);
}

} // namespace buildprobe
