#pragma once

#include "checks/answer.hpp"

// The checks of one configure and how each was answered. A front end writes it while the configure runs, or rebuilds it
// from the logs afterwards; what reads it needs to know no build system.
namespace buildprobe {

struct JournalEntry {
  Check check;
  Answer answer;
  /// What the configure made of the answer. A flag check can fail on a build that succeeds, by its messages.
  bool passed = false;
  /// Otherwise part of the source or the flags is inferred, and a replay that disagrees proves nothing.
  bool is_exact = true;
  /// Why nothing but the check's name is known, if that is so.
  std::string obstacle;

  bool known() const { return obstacle.empty(); }
};

struct Journal {
  std::vector<JournalEntry> entries;

  void add_unknown(std::string name, std::string obstacle);
  /// How many answers came from there. Checks that are not known were answered by the build system.
  int count(Answer::Source source) const;
};

/// What must be known of a build system to judge its answers, and to say how to correct them.
class BuildSystem {
public:
  virtual ~BuildSystem() = default;
  virtual std::string name() const = 0;
  /// Whether its flag checks fail on this output of a build that succeeded.
  virtual bool takes_for_refusal(std::string_view output) const = 0;

  /// How to make it ask these checks again, to follow a colon.
  virtual std::string how_to_ask_again(const Words& names) const = 0;
  /// How to make it link its checks, as a sentence.
  virtual std::string how_to_link() const = 0;
  /// The argument that gives a check this answer.
  virtual std::string answer_argument(const std::string& name, bool passed) const = 0;
};

/// A folder that some build system has configured.
struct BuildFolder {
  const BuildSystem* system = nullptr;
  std::string version; ///< Of the build system.
  ToolchainRequest request;
  Journal journal; ///< The compilers of its checks have only their language; `request` tells the rest.
};

} // namespace buildprobe
