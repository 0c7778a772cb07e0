#pragma once

#include "checks/answer.hpp"

#include <span>

// Works on checks in the background, before the configure asks for them.
//
// A configure asks one check, waits, and only then decides on the next, so by itself it leaves all cores but one idle
// and gives nothing to batch. But what it will ask can be foreseen: from the last configure of the same project, or
// guessed from its scripts. Those checks are queued here, looked up in the cache, and built in batches.
//
// None of that may change an answer. What was prepared is used only for a check with the same command lines and source,
// and only while no file that it rests on has changed, so a wrong guess costs time and nothing else.
namespace buildprobe {

/// A way for a front end's checks to share a build.
struct BatchKind {
  /// Equal for checks that may share a batch of this kind; empty for one that may not.
  std::string (*key)(const Check&) = nullptr;
  /// The answers that a batch proves, in the order of the checks, which all have one key.
  Answers (*answer)(Invoker&, const std::vector<const Check*>&) = nullptr;
  /// Each check of this kind is written from the answers before it, so one wrong guess spoils all that follow.
  bool builds_on_answers = false;
};

/// Its methods are for one thread, and all its checks must have one environment.
class Prefetcher {
public:
  /// A check joins the first of `kinds` that takes it. Both references must outlive the prefetcher.
  Prefetcher(Invoker& invoker, std::span<const BatchKind> kinds);
  ~Prefetcher();
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;

  /// Queues checks that an earlier configure asked.
  void expect(std::vector<Check> checks);
  /// Gives at most so many of the checks that are likely to follow.
  using Predict = std::function<std::vector<Check>(std::size_t most)>;
  /// Queues a check that is about to be asked, and drops earlier guesses in favour of new ones.
  void guess(const Check& asked, const Predict& predict);
  bool knows(const Check& check) const;

  /// Looks again at the files that answers rest on. It may take those that pass the filter for unchanged.
  void refresh(const PathFilter& unchanged = {});
  /// Waits for the answer. Nothing if a tool broke down. A check whose output is always read is not built on demand,
  /// since the build system may have to build it again.
  std::optional<Answer> answer(const Check& check);
  /// Keeps the build system's own answer to a check in place of what `answer` gave.
  void keep(const Check& check, const Answer& answer);

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace buildprobe
