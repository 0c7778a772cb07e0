#pragma once
// Finds the cause of a failure in a build log.

#include "base/line_pattern.hpp"
#include "model/diagnosis_data.hpp"
#include "model/finding.hpp"

#include <map>

namespace buildprobe {

/// Is shown the lines of one log, and keeps a bounded number of them.
class LogDiagnosis {
public:
  /// `name` is how findings refer to the log.
  LogDiagnosis(std::vector<LogSignature> signatures, std::string name);
  LogDiagnosis(const LogDiagnosis&) = delete;
  LogDiagnosis& operator=(const LogDiagnosis&) = delete;

  /// Returns the signature that the line has, or null.
  const LogSignature* read(std::string_view raw_line, std::uint64_t number);
  /// The likeliest cause first. Never empty: where no cause is known, a finding says so.
  Findings findings() const;

private:
  using Values = std::map<std::string, std::string>;
  /// The lines of one signature between two milestones, which count as one root cause.
  struct Match {
    std::size_t signature = 0;
    std::uint64_t line = 0;
    std::uint64_t count = 0;
    Values values;
    Words lines;
    std::string next_line;
    bool stopped = false;       ///< A failure of the build followed it.
    std::string next_milestone; ///< The milestone that followed it instead, which shows that it did no harm.
  };

  void record(std::size_t signature, std::string_view line, std::uint64_t number);
  void pass_milestone(std::string_view line);
  const Match* match_of(const std::string& code) const;
  bool is_explained(const Match& match) const;
  Finding finding_for(const Match& match) const;
  Finding unknown_cause_finding() const;

  std::vector<LogSignature> signatures_;
  std::string name_;
  std::vector<std::pair<LinePattern, std::size_t>> patterns_; ///< With the signature of each.
  PatternIndex index_;
  std::vector<Match> matches_;
  std::size_t collecting_ = 0; ///< The match that takes the next `context_left_` lines.
  int context_left_ = 0;
  std::string line_buffer_;
  std::vector<std::size_t> candidates_;
  Captures captures_;
};

struct LogVerdict {
  Findings findings;
  std::uint64_t lines = 0;
};

/// Streams a file, or standard input for "-", past the built-in signatures.
LogVerdict diagnose_log(const std::string& path);

} // namespace buildprobe
