#pragma once

#include "checks/answer.hpp"

namespace buildprobe::cmake {

/// Works on checks in the background, before CMake asks for them. What it prepared is used only for a check with the
/// same command lines and source, and only while no file that it rests on has changed. Its methods are for one thread.
class Solver {
public:
  explicit Solver(Invoker& invoker);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// Queues checks that an earlier configure asked.
  void expect(std::vector<Build> builds);
  /// Queues a check that is about to be asked, and drops earlier guesses in favour of these at what follows it.
  void guess(const Build& asked, std::vector<Build> following);
  bool knows(const Build& build) const;

  /// Looks again at the files that answers rest on. It may take those that pass the filter for unchanged.
  void refresh(const PathFilter& unchanged = {});
  /// Waits for the answer. Nothing if a tool broke down. A check whose output is always read is not built on demand,
  /// since CMake may have to build it again.
  std::optional<Answer> answer(const Build& build);
  /// Keeps CMake's own answer to a check in place of what `answer` gave.
  void keep(const Build& build, const Answer& answer);

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace buildprobe::cmake
