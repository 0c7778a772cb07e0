// report.html: one page without scripts or outside resources, so that it can be attached to a bug report.
#include "base/builtin_files.hpp"
#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/writers.hpp"
#include "model/describe.hpp"
#include "model/names.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace buildprobe {
namespace {

constexpr std::size_t most_html_output_bytes = 8000;

std::string html_text(std::string_view text) { return escape_html(valid_utf8(text)); }

/// `content` is markup. `tag` may have attributes.
std::string element(const std::string& tag, const std::string& content) {
  return "<" + tag + ">" + content + "</" + tag.substr(0, tag.find(' ')) + ">";
}

std::string classed(const std::string& tag, const std::string& name, const std::string& content) {
  return element(tag + " class=\"" + name + "\"", content);
}

std::string html_code(std::string_view text) { return element("code", html_text(text)); }

std::string html_section(const std::string& title, const std::string& content) {
  return content.empty() ? "" : element("section", element("h2", html_text(title)) + "\n" + content) + "\n";
}

std::string html_row(const std::string& heading, const std::string& cells) {
  return element("tr", element("th scope=\"row\"", heading) + cells) + "\n";
}

std::string html_table(const std::string& rows) { return rows.empty() ? "" : element("table", element("tbody", rows)); }

std::string finding_html(const Finding& finding) {
  const std::string& severity = name_of(finding.severity);
  std::string html = element("p", classed("b", severity, severity) + " " + html_text(finding.message) + " " +
                                      classed("span", "faint", "[" + html_text(finding.code) + "]"));
  if (!finding.culprits.empty())
    html += element("p", "Caused by " + html_code(quote_command(finding.culprits)));
  if (!finding.fix.empty())
    html += element("p", element("b", finding.fix_tested ? "Fix, tried and seen to work:" : "Fix, not tried:") + " " +
                             html_text(finding.fix));
  const std::string proof = (finding.reproduce.empty() ? "" : "$ " + finding.reproduce + "\n") + finding.evidence;
  if (!proof.empty())
    html += element("pre", html_text(trim(proof)));
  return classed("article", severity, html) + "\n";
}

std::string findings_html(Findings findings) {
  sort_findings(findings);
  std::string html;
  for (const Finding& finding : findings)
    html += finding_html(finding);
  return findings.empty() ? element("p", "None.") : html;
}

std::string steps_html(const Result& result) {
  std::string text;
  for (const Step& step : result.evidence) {
    text += "$ " + quote_command(step.command) + "\n";
    if (!trim(step.output).empty())
      text.append(trim(step.output).substr(0, most_html_output_bytes)).append("\n");
    if (step.end != "exit 0")
      text += "[" + step.end + "]\n";
  }
  return text.empty() ? "" : element("pre", html_text(trim(text)));
}

/// `shown` keeps a need that several probes share from unfolding more than once.
std::string probe_html(const Report& report, const std::string& question, std::set<std::string>& shown) {
  const auto found = report.probes.find(question);
  if (found == report.probes.end() || !shown.insert(question).second)
    return {};
  const Result& result = found->second;
  std::string html = element("summary", html_code(question) + " " + html_text(describe(result)));
  if (!result.reason.empty())
    html += element("p", html_text(result.reason));
  if (result.cause != Cause::needs_failed)
    html += steps_html(result);
  for (const std::string& need : result.needs)
    html += probe_html(report, need, shown);
  return element(result.usable() || result.evidence.empty() ? "details" : "details open", html) + "\n";
}

std::string grounds_html(const Report& report, const Words& because, const Words& questions) {
  std::string reasons;
  for (const std::string& reason : because)
    reasons += element("li", html_text(reason));
  std::string html = element("ul", reasons);
  std::set<std::string> shown;
  for (const std::string& question : questions)
    html += probe_html(report, question, shown);
  return html;
}

std::string decisions_html(const Report& report) {
  std::string html;
  for (const bool value : {true, false})
    for (const auto* decisions : {&report.options, &report.backends})
      for (const auto& [name, decision] : *decisions) {
        if (decision.value != value)
          continue;
        const std::string gist =
            value || decision.because.empty() ? quote_command(decision.flags) : decision.because.front();
        const std::string summary = html_code(name) + " " + classed("span", value ? "on" : "off", describe(decision)) +
                                    " " + classed("span", "faint", html_text(gist));
        html += element("details", element("summary", summary) + classed("p", "faint", html_text(decision.rule)) +
                                       grounds_html(report, decision.because, decision.questions)) +
                "\n";
      }
  for (const auto& [name, variable] : report.variables)
    html +=
        element("details", element("summary", html_code(name) + " = " + html_text(variable.value.value_or("nothing"))) +
                               grounds_html(report, variable.because, variable.questions)) +
        "\n";
  return html;
}

std::string matrix_html(const Report& report) {
  std::string rows;
  Words foreign;
  const auto answer = [](const std::string& word) { return classed("td", "short " + word, word); };
  for (const auto& [question, result] : report.probes) {
    if (result.cause == Cause::other_architecture) {
      foreign.push_back(question);
      continue;
    }
    const std::string remark =
        result.reason.empty() ? result.value.value_or(quote_command(result.flags)) : result.reason;
    rows += html_row(html_code(question), answer(name_of(result.builds)) +
                                              answer(result.builds == Builds::no ? "" : name_of(result.runs)) +
                                              classed("td", "faint", html_text(remark)));
  }
  std::string html;
  if (!rows.empty())
    html = element("table", "<thead><tr><th>Probe</th><th>Builds</th><th>Runs here</th><th>Flags, value or reason</th>"
                            "</tr></thead>\n" +
                                element("tbody", rows));
  if (!foreign.empty())
    html += element("details", element("summary", "For other targets: " + std::to_string(foreign.size())) +
                                   element("p", html_code(join(foreign, " "))));
  return html;
}

std::string one_decimal(double number) {
  const long long tenths = std::llround(number * 10);
  return std::to_string(tenths / 10) + "." + std::to_string(tenths % 10);
}

/// Only variants of one kernel share a scale: those whose ids agree up to the last dot, and which have one unit.
std::string speeds_html(const Report& report) {
  std::map<std::pair<std::string, std::string>, std::multimap<double, std::string, std::greater<>>> families;
  for (const auto& [question, result] : report.probes)
    if (result.speed && std::isfinite(*result.speed) && *result.speed > 0)
      families[{question.substr(0, question.rfind('.')), result.speed_unit}].emplace(*result.speed, question);
  std::string html;
  for (const auto& [family, speeds] : families) {
    std::string rows;
    for (const auto& [speed, question] : speeds) {
      const std::string width = one_decimal(100 * speed / speeds.begin()->first);
      rows += html_row(html_code(question.substr(question.rfind('.') + 1)),
                       classed("td", "track", element("div class=\"bar\" style=\"width:" + width + "%\"", "")) +
                           classed("td", "short", one_decimal(speed) + " " + html_text(family.second)));
    }
    html += element("h3", html_text(family.first)) + classed("div", "speeds", html_table(rows));
  }
  return html;
}

std::string toolchain_html(const Report& report) {
  std::string rows;
  std::set<std::string> listed;
  const auto add = [&](const std::string& name, const std::string& value) {
    if (!value.empty() && listed.insert(name).second)
      rows += html_row(html_text(name), element("td", html_code(value)));
  };
  for (const auto& [language, compiler] : report.toolchain.compilers)
    add(name_of(language) + " compiler", describe(compiler));
  for (const auto& [language, compiler] : report.toolchain.compilers) {
    add("triple", compiler.triple);
    add("linker", compiler.linker);
    add("link flags", quote_command(compiler.link_flags));
    add("C++ library", compiler.cxx_library);
  }
  add("C library", report.toolchain.target.libc);
  add("runner", quote_command(report.toolchain.request.runner));
  add("build type", report.toolchain.request.build_type);
  add("baseline", report.baseline);
  for (const auto& [name, value] : report.environment)
    add("$" + name, value);
  return html_table(rows);
}

std::string results_html(const Report& report) {
  const std::string suffix = report.slice.empty() ? "" : " for " + report.slice + " alone";
  return html_section("Builds and runs" + suffix, matrix_html(report)) +
         html_section("Decisions" + suffix, decisions_html(report)) +
         html_section("Kernel speeds" + suffix, speeds_html(report));
}

std::string report_style() {
  const auto files = builtin_files();
  const auto is_style = [](const BuiltinFile& file) { return file.path == "data/report.css"; };
  return std::string(std::find_if(files.begin(), files.end(), is_style)->content);
}

} // namespace

std::string html_report_text(const Report& report) {
  const Target& target = report.toolchain.target;
  Words facts{target.arch + " " + target.os};
  for (const auto& entry : report.toolchain.compilers)
    append_new(facts, {entry.second.id + " " + entry.second.version});
  const std::string subject = html_text(join(facts, ", "));
  std::string body = element("h1", "buildprobe report") +
                     classed("p", "faint", subject + "; profile " + html_text(join(report.profiles, ", "))) + "\n" +
                     html_section("Findings", findings_html(report.findings)) + results_html(report);
  for (const Report& slice : report.slices)
    body += results_html(slice);
  body += html_section("Toolchain and environment", toolchain_html(report));
  return "<!DOCTYPE html>\n<!-- " + std::string(generated_mark) + " " BUILDPROBE_VERSION ". -->\n" +
         element("html lang=\"en\"",
                 element("head", "<meta charset=\"utf-8\">\n"
                                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n" +
                                     element("title", "buildprobe: " + subject) + element("style", report_style())) +
                     "\n" + element("body", body)) +
         "\n";
}

} // namespace buildprobe
