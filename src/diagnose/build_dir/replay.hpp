#pragma once
// Runs a recorded check as CMake ran it, but for flags that an experiment leaves out.

#include "frontends/cmake/logs/build_folder.hpp"
#include "invoke/executor.hpp"

namespace buildprobe {

struct Replayed {
  std::optional<bool> answer; ///< Nothing if a tool broke, or the program cannot be run here.
  Step step;                  ///< The last compile or link, with the output of both.
};

class Replay {
public:
  /// The references must outlive it.
  Replay(Invoker& invoker, Executor& executor, const Compiler& compiler, const RecordedCheck& check);

  /// `removed` are flags of the check's setting. A check that made a static library links only if `insist_on_link`.
  Replayed run(const Words& removed = {}, bool insist_on_link = false) const;
  /// Shell commands that do the same as `run()`.
  std::string shell_script() const;

private:
  Words compile_flags(const Words& removed) const;
  LinkJob link_job(const Words& removed) const;

  Invoker& invoker_;
  Executor& executor_;
  const Compiler& compiler_;
  const RecordedCheck& check_;
};

} // namespace buildprobe
