// Finds the line of a build log that explains why the build failed. Neither the first error nor the last will do: logs
// are full of errors that did no harm, such as a configure's failed checks, and a real one is followed by its
// consequences.
//
// So a line is judged by what follows it. The signatures in data/log_signatures/ recognise errors, and also stops (the
// build tool gives up) and milestones (a stage ends well). An error that reaches a milestone before any stop did no
// harm. Of the rest, a known cause ranks before a bare error, and an earlier one before a later one.
#include "diagnose/log/log_diagnosis.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/demangle.hpp"
#include "diagnose/log/line_stream.hpp"
#include "diagnose/log/plain_line.hpp"
#include "diagnose/wording.hpp"
#include "format/diagnosis_data.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

// These keep memory and the report small, however long the log is.
constexpr std::size_t lines_kept_for_match = 8;
constexpr std::size_t longest_quoted_line = 1000;
constexpr std::size_t most_harmless_matches = 64;

std::string quotable(std::string_view text) {
  text = without_ci_prefix(text);
  if (text.size() <= longest_quoted_line)
    return std::string(text);
  return std::string(text.substr(0, longest_quoted_line)) + "...";
}

/// Replaces each `{name}` that `values` has, and leaves other braces alone.
std::string filled_in(std::string_view text, const std::map<std::string, std::string>& values, bool for_shell) {
  std::string filled;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const std::size_t close = std::min(text.find('}', open), text.size() - 1);
    const auto value = values.find(std::string(text.substr(open + 1, close - open - 1)));
    if (value == values.end())
      filled += text.substr(0, close + 1);
    else if (for_shell)
      filled.append(text.substr(0, open)).append(quote_shell(value->second));
    else
      filled.append(text.substr(0, open)).append(value->second);
    text.remove_prefix(close + 1);
  }
  return filled.append(text);
}

bool is_error_kind(SignatureKind kind) { return kind == SignatureKind::cause || kind == SignatureKind::failure; }

} // namespace

LogDiagnosis::LogDiagnosis(std::vector<LogSignature> signatures, std::string name)
    : signatures_(std::move(signatures)), name_(std::move(name)) {
  for (std::size_t signature = 0; signature < signatures_.size(); ++signature)
    for (const std::string& text : signatures_[signature].patterns) {
      patterns_.emplace_back(LinePattern(text), signature);
      index_.add(patterns_.back().first);
    }
}

const LogSignature* LogDiagnosis::read(std::string_view raw_line, std::uint64_t number) {
  const std::string_view line = plain_line(raw_line, line_buffer_);
  if (context_left_ > 0) {
    --context_left_;
    Match& match = matches_[collecting_];
    match.lines.push_back("    " + quotable(line));
    if (match.next_line.empty())
      match.next_line = quotable(line);
  }
  index_.find_candidates(line, candidates_);
  for (const std::size_t candidate : candidates_) {
    const std::size_t index = patterns_[candidate].second;
    const LogSignature& signature = signatures_[index];
    if (!patterns_[candidate].first.matches(line, captures_) ||
        (!signature.after.empty() && match_of(signature.after) == nullptr))
      continue;
    if (signature.kind == SignatureKind::milestone)
      pass_milestone(line);
    else
      record(index, line, number);
    return &signature;
  }
  return nullptr;
}

void LogDiagnosis::record(std::size_t signature, std::string_view line, std::uint64_t number) {
  const LogSignature& known = signatures_[signature];
  if (known.kind == SignatureKind::stop)
    for (Match& earlier : matches_)
      earlier.stopped = earlier.next_milestone.empty();
  const auto same = std::find_if(matches_.begin(), matches_.end(), [&](const Match& earlier) {
    return earlier.signature == signature && earlier.next_milestone.empty();
  });
  const auto quoted = [&] { return format_text("{}:{}: {}", name_, number, quotable(line)); };
  if (same != matches_.end()) {
    if (++same->count <= lines_kept_for_match)
      same->lines.push_back(quoted());
    return;
  }
  Match match{.signature = signature, .line = number, .count = 1, .lines = {quoted()}};
  if (const Match* earlier = match_of(known.after); earlier != nullptr && !known.after.empty()) {
    match.values = earlier->values;
    match.lines.insert(match.lines.begin(), earlier->lines.front());
  }
  match.values["line"] = quotable(line);
  for (const auto& [name, text] : captures_) {
    std::string value = quotable(text);
    if (name == "symbol")
      value = demangle(value);
    match.values[std::string(name)] = std::move(value);
  }
  collecting_ = matches_.size();
  context_left_ = known.context;
  matches_.push_back(std::move(match));
}

void LogDiagnosis::pass_milestone(std::string_view line) {
  for (Match& match : matches_)
    if (is_error_kind(signatures_[match.signature].kind) && !match.stopped && match.next_milestone.empty())
      match.next_milestone = quotable(line);
  const auto is_harmless = [](const Match& match) { return !match.next_milestone.empty(); };
  while (static_cast<std::size_t>(std::count_if(matches_.begin(), matches_.end(), is_harmless)) > most_harmless_matches)
    matches_.erase(std::find_if(matches_.rbegin(), matches_.rend(), is_harmless).base() - 1);
  context_left_ = 0;
}

const LogDiagnosis::Match* LogDiagnosis::match_of(const std::string& code) const {
  for (const Match& match : matches_)
    if (signatures_[match.signature].code == code)
      return &match;
  return nullptr;
}

bool LogDiagnosis::is_explained(const Match& match) const {
  return std::any_of(matches_.begin(), matches_.end(), [&](const Match& other) {
    return other.next_milestone.empty() &&
           has_word(signatures_[other.signature].explains, signatures_[match.signature].code);
  });
}

Finding LogDiagnosis::finding_for(const Match& match) const {
  const LogSignature& signature = signatures_[match.signature];
  Values values = match.values;
  values["next"] = match.next_line;
  const Severity severity = signature.kind == SignatureKind::warning ? Severity::warning : Severity::note;
  Finding finding{.code = signature.code,
                  .severity = severity,
                  .message = std::string(trim(filled_in(signature.message, values, false))),
                  .fix = filled_in(signature.fix, values, false),
                  .evidence = join(match.lines, "\n"),
                  .reproduce = filled_in(signature.reproduce, values, true)};
  if (match.count > lines_kept_for_match)
    finding.evidence += format_text("\n... {} in all", counted(match.count, "such line"));
  if (finding.reproduce.empty() && name_ != "-")
    finding.reproduce = format_text("sed -n {}p {}", match.line, quote_shell(name_));
  if (!match.next_milestone.empty()) {
    finding.message = format_text("Noise, since the build went on to \"{}\": {}", match.next_milestone, values["line"]);
    finding.fix.clear();
  } else if (is_error_kind(signature.kind)) {
    finding.severity = Severity::error;
    if (values.contains("flag"))
      finding.culprits = {values["flag"]};
  }
  return finding;
}

Finding LogDiagnosis::unknown_cause_finding() const {
  for (const Match& match : matches_)
    if (signatures_[match.signature].kind == SignatureKind::stop) {
      Finding finding = finding_for(match);
      finding.code = "unknown-cause";
      finding.severity = Severity::warning;
      finding.message =
          format_text("Cannot tell why: the build fails at line {}, and no known cause comes before it", match.line);
      finding.fix = "Read the lines above that one. If the tools' own output is missing, build again verbosely";
      return finding;
    }
  return {.code = "unknown-cause",
          .severity = Severity::note,
          .message = "Cannot tell: this log shows no failure that buildprobe knows"};
}

Findings LogDiagnosis::findings() const {
  std::vector<const Match*> ranked;
  for (const Match& match : matches_)
    if (!signatures_[match.signature].message.empty() && !is_explained(match))
      ranked.push_back(&match);
  std::stable_sort(ranked.begin(), ranked.end(), [&](const Match* left, const Match* right) {
    return signatures_[left->signature].kind < signatures_[right->signature].kind;
  });
  Findings findings;
  bool has_cause = false;
  for (const Match* match : ranked) {
    Finding finding = finding_for(*match);
    if (finding.severity == Severity::error && signatures_[match->signature].kind == SignatureKind::failure) {
      // Bare errors after the cause are its consequences.
      const auto precedes = [&](const Match& other) {
        return is_error_kind(signatures_[other.signature].kind) && other.next_milestone.empty() &&
               other.line < match->line && !is_explained(other);
      };
      if (std::any_of(matches_.begin(), matches_.end(), precedes))
        continue;
    }
    has_cause = has_cause || finding.severity == Severity::error;
    findings.push_back(std::move(finding));
  }
  if (!has_cause)
    findings.insert(findings.begin(), unknown_cause_finding());
  sort_findings(findings);
  return findings;
}

LogVerdict diagnose_log(const std::string& path) {
  LogDiagnosis diagnosis(builtin_log_signatures(), path);
  const std::uint64_t lines =
      stream_log_lines(path, [&](std::string_view line, std::uint64_t number) { diagnosis.read(line, number); });
  return {diagnosis.findings(), lines};
}

} // namespace buildprobe
