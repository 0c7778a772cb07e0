// Logs are full of errors that did no harm, so a line is judged by what follows it. An error after which the build
// reached a milestone, and had not stopped, was survived. Of the rest, a known cause comes before a bare error, and an
// earlier one before a later one.
#include "diagnose/log/log_diagnosis.hpp"

#include "base/quote.hpp"
#include "diagnose/demangle.hpp"
#include "diagnose/log/line_stream.hpp"
#include "diagnose/log/plain_line.hpp"
#include "diagnose/wording.hpp"
#include "format/diagnosis_data.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::size_t lines_kept_for_sighting = 8;
constexpr std::size_t longest_quoted_line = 1000;
constexpr std::size_t most_settled_sightings = 64;

std::string quotable(std::string_view text) {
  text = without_ci_prefix(text);
  return std::string(text.substr(0, longest_quoted_line)) + (text.size() > longest_quoted_line ? "..." : "");
}

std::string filled_in(std::string_view text, const std::map<std::string, std::string>& values, bool for_shell) {
  std::string filled;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    const std::size_t close = std::min(text.find('}', open), text.size() - 1);
    const auto value = values.find(std::string(text.substr(open + 1, close - open - 1)));
    if (value == values.end())
      filled += text.substr(0, close + 1);
    else
      filled.append(text.substr(0, open)).append(for_shell ? quote_shell(value->second) : value->second);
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
    Sighting& sighting = sightings_[collecting_];
    sighting.lines.push_back("    " + quotable(line));
    if (sighting.next_line.empty())
      sighting.next_line = quotable(line);
  }
  index_.find_candidates(line, candidates_);
  for (const std::size_t candidate : candidates_) {
    const std::size_t index = patterns_[candidate].second;
    const LogSignature& signature = signatures_[index];
    if (!patterns_[candidate].first.matches(line, captures_) ||
        (!signature.after.empty() && sighting_of(signature.after) == nullptr))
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
    for (Sighting& earlier : sightings_)
      earlier.stopped = earlier.survived_to.empty();
  const auto same = std::find_if(sightings_.begin(), sightings_.end(), [&](const Sighting& earlier) {
    return earlier.signature == signature && earlier.survived_to.empty();
  });
  const auto quoted = [&] { return name_ + ":" + std::to_string(number) + ": " + quotable(line); };
  if (same != sightings_.end()) {
    if (++same->count <= lines_kept_for_sighting)
      same->lines.push_back(quoted());
    return;
  }
  Sighting sighting{.signature = signature, .line = number, .count = 1, .lines = {quoted()}};
  if (const Sighting* earlier = known.after.empty() ? nullptr : sighting_of(known.after)) {
    sighting.values = earlier->values;
    sighting.lines.insert(sighting.lines.begin(), earlier->lines.front());
  }
  sighting.values["line"] = quotable(line);
  for (const auto& [name, text] : captures_)
    sighting.values[std::string(name)] = name == "symbol" ? demangle(quotable(text)) : quotable(text);
  collecting_ = sightings_.size();
  context_left_ = known.context;
  sightings_.push_back(std::move(sighting));
}

void LogDiagnosis::pass_milestone(std::string_view line) {
  for (Sighting& sighting : sightings_)
    if (is_error_kind(signatures_[sighting.signature].kind) && !sighting.stopped && sighting.survived_to.empty())
      sighting.survived_to = quotable(line);
  const auto survived = [](const Sighting& sighting) { return !sighting.survived_to.empty(); };
  while (static_cast<std::size_t>(std::count_if(sightings_.begin(), sightings_.end(), survived)) >
         most_settled_sightings)
    sightings_.erase(std::find_if(sightings_.rbegin(), sightings_.rend(), survived).base() - 1);
  context_left_ = 0;
}

const LogDiagnosis::Sighting* LogDiagnosis::sighting_of(const std::string& code) const {
  for (const Sighting& sighting : sightings_)
    if (signatures_[sighting.signature].code == code)
      return &sighting;
  return nullptr;
}

bool LogDiagnosis::is_explained(const Sighting& sighting) const {
  return std::any_of(sightings_.begin(), sightings_.end(), [&](const Sighting& other) {
    return other.survived_to.empty() &&
           has_word(signatures_[other.signature].explains, signatures_[sighting.signature].code);
  });
}

Finding LogDiagnosis::finding_for(const Sighting& sighting) const {
  const LogSignature& signature = signatures_[sighting.signature];
  Values values = sighting.values;
  values["next"] = sighting.next_line;
  Finding finding{.code = signature.code,
                  .severity = signature.kind == SignatureKind::warning ? Severity::warning : Severity::note,
                  .message = std::string(trim(filled_in(signature.message, values, false))),
                  .fix = filled_in(signature.fix, values, false),
                  .evidence = join(sighting.lines, "\n"),
                  .reproduce = filled_in(signature.reproduce, values, true)};
  if (sighting.count > lines_kept_for_sighting)
    finding.evidence += "\n... " + counted(sighting.count, "such line") + " in all";
  if (finding.reproduce.empty() && name_ != "-")
    finding.reproduce = "sed -n " + std::to_string(sighting.line) + "p " + quote_shell(name_);
  if (!sighting.survived_to.empty()) {
    finding.message = "Noise, since the build went on to \"" + sighting.survived_to + "\": " + values["line"];
    finding.fix.clear();
  } else if (is_error_kind(signature.kind)) {
    finding.severity = Severity::error;
    if (values.contains("flag"))
      finding.culprits = {values["flag"]};
  }
  return finding;
}

Finding LogDiagnosis::admission() const {
  for (const Sighting& sighting : sightings_)
    if (signatures_[sighting.signature].kind == SignatureKind::stop) {
      Finding finding = finding_for(sighting);
      finding.code = "unknown-cause";
      finding.severity = Severity::warning;
      finding.message = "Cannot tell why: the build fails at line " + std::to_string(sighting.line) +
                        ", and no known cause comes before it";
      finding.fix = "Read the lines above that one. If the tools' own output is missing, build again verbosely";
      return finding;
    }
  return {.code = "unknown-cause",
          .severity = Severity::note,
          .message = "Cannot tell: this log shows no failure that buildprobe knows"};
}

Findings LogDiagnosis::findings() const {
  std::vector<const Sighting*> ranked;
  for (const Sighting& sighting : sightings_)
    if (!signatures_[sighting.signature].message.empty() && !is_explained(sighting))
      ranked.push_back(&sighting);
  std::stable_sort(ranked.begin(), ranked.end(), [&](const Sighting* left, const Sighting* right) {
    return signatures_[left->signature].kind < signatures_[right->signature].kind;
  });
  Findings findings;
  bool has_cause = false;
  for (const Sighting* sighting : ranked) {
    Finding finding = finding_for(*sighting);
    if (finding.severity == Severity::error && signatures_[sighting->signature].kind == SignatureKind::failure) {
      // Bare errors after the cause are its consequences.
      const auto precedes = [&](const Sighting& other) {
        return is_error_kind(signatures_[other.signature].kind) && other.survived_to.empty() &&
               other.line < sighting->line && !is_explained(other);
      };
      if (std::any_of(sightings_.begin(), sightings_.end(), precedes))
        continue;
    }
    has_cause = has_cause || finding.severity == Severity::error;
    findings.push_back(std::move(finding));
  }
  if (!has_cause)
    findings.insert(findings.begin(), admission());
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
