#pragma once

#include "invoke/executor.hpp"
#include "model/finding.hpp"
#include "model/question.hpp"

namespace buildprobe {

/// Shows how far the work is. Called from any thread.
class Progress {
public:
  virtual ~Progress() = default;
  virtual void show(std::size_t done, std::size_t total, const std::string& current) = 0;
};

/// Answers questions about one toolchain that has passed its sanity check. Each question is answered once.
class Engine {
public:
  /// The references must outlive the engine. For an experiment, make another engine on the same invoker.
  Engine(Invoker& invoker, const Toolchain& toolchain, const Catalog& catalog, Executor& executor,
         Progress* progress = nullptr);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Returns exactly these questions, with each glob replaced by its ids.
  Results answer(const Words& questions);
  /// All that has been answered, needs included.
  const Results& results() const;
  /// What answering brought to light: wrong results, culprits, programs that cannot start.
  Findings findings() const;
  /// One valid flag set for code that needs all of these answered questions.
  Words merged_flags(const Words& questions);
  /// The program of an answered probe that was built to run.
  std::optional<RunJob> program_of(const std::string& id) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace buildprobe
