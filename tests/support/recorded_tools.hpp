#pragma once

#include "exec/command.hpp"

#include <mutex>

// Stands in for a compiler, with what real ones printed.
namespace buildprobe::test {

/// The content of tests/data/recorded/NAME.txt. Each was printed under LC_ALL=C on Debian 12, by the tool that the name
/// starts with: GCC 12, Clang 14, clang-cl 19, TinyCC 0.9.27, binutils 2.40 or lld 14.
std::string recorded(const std::string& name);

/// Gives GCC's plan and include folders when asked for them. A compile or link gets the first reply that fits it, or
/// else succeeds in silence, and writes its source as its output. Every header is empty to the preprocessor.
class RecordedTools final : public CommandRunner {
public:
  struct Run {
    Command command;
    std::string source; ///< That of probe.c; for a link, of its object.
  };

  /// For each run whose words or source hold `trigger`: prints that recording, and exits with `status`.
  void reply(const std::string& trigger, const std::string& recording, int status = 1);
  /// Each run whose words or source hold `trigger` runs out of time.
  void hang_on(const std::string& trigger);
  /// The compiles and links so far.
  std::vector<Run> runs() const;

  Outcome run(const Command& command) override;

private:
  mutable std::mutex mutex_;
  std::vector<std::pair<std::string, Outcome>> replies_;
  std::vector<Run> runs_;
};

} // namespace buildprobe::test
