#pragma once
// Runs a check of a journal as its build system ran it, but for flags that an experiment leaves out.

#include "checks/journal.hpp"

namespace buildprobe {

struct Replayed {
  std::optional<bool> passed; ///< Nothing if a tool broke, or the program cannot be run here.
  Step step;                  ///< The last compile or link, with the output of both.
};

/// The check without the flags that it tests: the setting that it shares with the checks around it.
Check setting_of(Check check);

class Replay {
public:
  /// `compiler` is the identified one of the check's language. The references must outlive it.
  Replay(Invoker& invoker, Executor& executor, const BuildSystem& system, const Compiler& compiler, const Check& check);

  /// `removed` are flags of the check's setting. A check that made a static library links only if `insist_on_link`.
  Replayed run(const Words& removed = {}, bool insist_on_link = false) const;
  /// Shell commands that do the same as `run()`.
  std::string shell_script() const;

private:
  Check without(const Words& removed) const;

  Invoker& invoker_;
  Executor& executor_;
  const BuildSystem& system_;
  const Compiler& compiler_;
  const Check& check_;
};

} // namespace buildprobe
