#pragma once

#include "checks/journal.hpp"
#include "model/finding.hpp"

namespace buildprobe {

/// A check whose recorded answer is not the true one.
struct WrongAnswer {
  const JournalEntry* entry = nullptr;
  bool is_stale = false;      ///< The configure's own test gives the other answer today.
  bool linking_cures = false; ///< It made a static library, and is right once it links.
  Words culprits;
  Words cure;         ///< The flags without which the configure's test was seen to give the true answer.
  std::string reason; ///< Why the true answer is no, where the engine said so.
  std::string evidence, reproduce;
};

/// One finding for each root cause, which names all the variables whose answers it made wrong. Pure.
Findings wrong_answer_findings(const std::vector<WrongAnswer>& answers, const BuildSystem& system);

} // namespace buildprobe
