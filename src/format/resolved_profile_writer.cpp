// profile.toml is meant to be read, committed and compared. So it is written here rather than by toml++, which would
// sort the keys and choose the layout: tables keep a fixed order, and reasons and tools' output keep their lines.
#include "base/format.hpp"
#include "format/fields.hpp"
#include "format/resolved_profile.hpp"

#include <algorithm>
#include <cmath>

namespace buildprobe {
namespace {

// Enough for a compiler's first errors.
constexpr std::size_t max_evidence_lines = 40;
constexpr std::size_t max_evidence_bytes = 4000;

/// Writes tables in the order given, and leaves out empty values.
class TomlWriter {
public:
  void table(const std::string& path) { text += format_text("\n[{}]\n", path); }
  void list_entry(const std::string& path) { text += format_text("\n[[{}]]\n", path); }
  void raw(const char* key, const std::string& literal) { text += format_text("{} = {}\n", key, literal); }
  void boolean(const char* key, bool value) { raw(key, format_text("{}", value)); }

  void mark(const char* key, bool value) {
    if (value)
      boolean(key, true);
  }

  void string(const char* key, const std::string& value) {
    if (!value.empty())
      raw(key, quote_toml(value));
  }

  /// Keeps its lines, so that a change in one shows as one line of a diff.
  void block(const char* key, const std::string& value) {
    if (!contains(value, "\n")) {
      string(key, value);
      return;
    }
    Words lines;
    for (const std::string_view line : split(value, '\n')) {
      const std::string quoted = quote_toml(line);
      lines.push_back(quoted.substr(1, quoted.size() - 2));
    }
    raw(key, format_text("\"\"\"\n{}\"\"\"", join(lines, "\n")));
  }

  void words(const char* key, Words values, bool one_to_a_line = false) {
    std::transform(values.begin(), values.end(), values.begin(), quote_toml);
    if (one_to_a_line && values.size() > 1)
      raw(key, format_text("[\n  {},\n]", join(values, ",\n  ")));
    else if (!values.empty())
      raw(key, format_text("[{}]", join(values, ", ")));
  }

  void value(const std::optional<std::string>& value, bool is_number) {
    if (!value)
      return;
    if (const auto number = parse_integer(*value); number && is_number)
      raw("value", std::to_string(*number));
    else
      raw("value", quote_toml(*value));
  }

  std::string text;
};

std::string toml_key(const std::string& name) { return is_identifier(name) ? name : quote_toml(name); }

std::string clipped(const std::string& text) {
  std::size_t end = 0;
  for (std::size_t lines = 0; lines < max_evidence_lines && end < text.size(); ++lines)
    end = std::min(text.find('\n', end), text.size()) + 1;
  end = std::min(end, max_evidence_bytes);
  if (end >= text.size())
    return text;
  return text.substr(0, end) + "[the rest is in probes.log]\n";
}

void write_toolchain(TomlWriter& out, const std::string& prefix, const Toolchain& toolchain) {
  out.table(prefix + "target");
  out.string("arch", toolchain.target.arch);
  out.string("os", toolchain.target.os);
  out.string("endian", toolchain.target.endian);
  out.string("libc", toolchain.target.libc);
  out.raw("pointer_size", std::to_string(toolchain.target.pointer_size));
  out.table(prefix + "toolchain");
  out.string("build_type", toolchain.request.build_type);
  out.boolean("compile_only", toolchain.request.compile_only);
  out.words("runner", toolchain.request.runner);
  out.string("file", toolchain.request.toolchain_file);
  for (const auto& [language, compiler] : toolchain.compilers) {
    out.table(format_text("{}compilers.{}", prefix, language_key(language)));
    out.string("id", compiler.id);
    out.string("version", compiler.version);
    out.string("dialect", name_of(compiler.dialect));
    out.string("triple", compiler.triple);
    out.string("cxx_library", compiler.cxx_library);
    out.string("linker", compiler.linker);
    out.words("launcher", compiler.launcher);
    out.words("program", compiler.program);
    out.words("arguments", compiler.arguments);
    out.words("flags", compiler.flags);
    out.words("link_flags", compiler.link_flags);
    out.words("libs", compiler.libs);
  }
}

void write_delivery(TomlWriter& out, const Delivery& delivery) {
  out.mark("private", delivery.is_private);
  out.mark("off_is_unset", delivery.off_is_unset);
  out.words("arguments", delivery.arguments);
}

void write_decisions(TomlWriter& out, const std::string& section, const std::map<std::string, Decision>& decisions,
                     bool are_backends) {
  for (const auto& [name, decision] : decisions) {
    out.table(section + toml_key(name));
    out.boolean("value", decision.value);
    if (are_backends)
      out.boolean("verified", decision.verified);
    out.words("flags", decision.flags);
    out.words("link_flags", decision.link_flags);
    out.words("libraries", decision.libraries);
    out.words("definitions", decision.definitions);
    out.words("instruction_sets", decision.instruction_sets);
    out.mark("dispatch", decision.dispatch);
    if (decision.verified || decision.payload_ran) // A reader takes its absence for the mark of an older file.
      out.boolean("payload_ran", decision.payload_ran);
    out.mark("other_architecture", decision.other_architecture);
    write_delivery(out, decision.delivery);
    out.words("because", decision.because, true);
    out.string("rule", decision.rule);
    out.words("questions", decision.questions);
    out.words("options", decision.options);
  }
}

void write_result(TomlWriter& out, const std::string& path, const Result& result) {
  out.table(path);
  out.string("builds", name_of(result.builds));
  out.string("runs", name_of(result.runs));
  out.string("cause", name_of(result.cause));
  out.string("reason", result.reason);
  out.value(result.value, result.value_is_number);
  out.words("flags", result.flags);
  out.words("link_flags", result.link_flags);
  out.words("libraries", result.libraries);
  out.words("definitions", result.definitions);
  out.words("needs", result.needs);
  out.words("instruction_sets", result.instruction_sets);
  out.words("culprits", result.culprits);
  if (result.speed && std::isfinite(*result.speed)) {
    out.raw("speed", std::to_string(*result.speed));
    out.string("speed_unit", result.speed_unit);
  }
  // A yes needs only its commands; the sources and output of every batch would drown a diff.
  const bool went_well = result.builds == Builds::yes && result.cause == Cause::none;
  for (const Step& step : result.evidence) {
    const bool decided = !went_well && &step == &result.evidence.back();
    out.list_entry(path + ".evidence");
    out.string("stage", name_of(step.stage));
    out.words("command", step.command);
    out.string("end", step.end);
    if (!went_well)
      out.block("output", clipped(step.output));
    if (decided && step.source.size() <= max_evidence_bytes)
      out.block("source", step.source);
  }
}

void write_report(TomlWriter& out, const std::string& prefix, const Report& report) {
  out.words("profiles", report.profiles);
  out.words("checked_against", report.checked_against);
  out.string("baseline", report.baseline);
  out.words("baseline_features", report.baseline_features);
  out.words("baseline_flags", report.baseline_flags);
  out.string("name_prefix", report.name_prefix);
  out.mark("takes_arguments", report.takes_arguments);
  write_toolchain(out, prefix, report.toolchain);
  write_decisions(out, prefix + "backends.", report.backends, true);
  write_decisions(out, prefix + "options.", report.options, false);
  for (const auto& [name, variable] : report.variables) {
    out.table(format_text("{}variables.{}", prefix, toml_key(name)));
    out.value(variable.value, variable.is_number);
    out.mark("seed", variable.is_seed);
    out.mark("boolean", variable.is_boolean);
    out.mark("list", variable.elements.has_value());
    out.words("elements", variable.elements.value_or(Words{}));
    write_delivery(out, variable.delivery);
    out.words("because", variable.because, true);
    out.words("questions", variable.questions);
  }
  Findings findings = report.findings;
  sort_findings(findings);
  for (const Finding& finding : findings) {
    out.list_entry(prefix + "findings");
    out.string("code", finding.code);
    out.string("severity", name_of(finding.severity));
    out.string("message", finding.message);
    out.words("culprits", finding.culprits);
    out.string("fix", finding.fix);
    out.boolean("fix_tested", finding.fix_tested);
    out.string("reproduce", finding.reproduce);
    out.block("evidence", clipped(finding.evidence));
  }
  for (const auto& [question, result] : report.probes)
    write_result(out, format_text("{}probes.{}", prefix, toml_key(question)), result);
  for (const Report& slice : report.slices) {
    const std::string path = format_text("{}slices.{}", prefix, toml_key(slice.slice));
    out.table(path);
    write_report(out, path + ".", slice);
  }
}

} // namespace

std::string resolved_profile_text(const Report& report) {
  TomlWriter out;
  out.raw("format", std::to_string(current_format));
  write_report(out, "", report);
  return out.text;
}

} // namespace buildprobe
