#include "cli/verdict.hpp"

#include "base/format.hpp"
#include "cli/terminal.hpp"
#include "diagnose/wording.hpp"
#include "model/names.hpp"

#include <algorithm>

namespace buildprobe {

int print_verdict(const Arguments& arguments, Report report, const std::string& work_done,
                  const Json::Object& details) {
  sort_findings(report.findings);
  if (arguments.has("json")) {
    Json json = report_json(report);
    auto& members = std::get<Json::Object>(json.value);
    members.insert(members.end(), details.begin(), details.end());
    print_raw(json_text(json));
  } else {
    Words counts;
    for (const Severity severity : {Severity::error, Severity::warning, Severity::note})
      if (const auto count = std::count_if(report.findings.begin(), report.findings.end(),
                                           [&](const Finding& finding) { return finding.severity == severity; }))
        counts.push_back(counted(static_cast<std::size_t>(count), name_of(severity)));
    print_findings(Stream::results, report.findings);
    const std::string summary = counts.empty() ? "nothing is wrong" : listing(counts);
    print(Stream::results, format_text("{}: {}.\n", work_done, summary), Style::strong);
  }
  const bool is_sound = report.findings.empty() || report.findings.front().severity == Severity::note;
  return is_sound ? exit_status::done : exit_status::negative;
}

} // namespace buildprobe
