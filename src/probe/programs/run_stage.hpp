#pragma once

#include "base/memo.hpp"
#include "probe/programs/build.hpp"

namespace buildprobe {

/// Runs built probes and says what their ends mean. Safe for threads.
class RunStage {
public:
  explicit RunStage(Executor& executor) : executor_(executor) {}

  /// Sets `runs`, and with it the cause, reason, value and evidence, of a result that builds.
  void run(const ProbeContext& context, const Probe& probe, RunJob job, Result& result);
  /// Whether programs run on this machine itself, with nothing in between.
  bool runs_here(const ProbeContext& context) const {
    return context.toolchain.request.runner.empty() && executor_.runs_on_demand() && executor_.obstacle().empty();
  }

private:
  /// The answer that every probe gets if not even a trivial program with these flags runs; nothing if one does.
  std::optional<Result> control_fault(const ProbeContext& context, Language language, Purpose purpose);
  /// The same if the runner does not pass on a program's exit status, as `adb shell` and many boards' scripts do not.
  std::optional<Result> hidden_status_fault(const ProbeContext& context, const Compiler& compiler,
                                            const BaseFlags& flags);

  Executor& executor_;
  Memo<std::optional<Result>> controls_;
};

} // namespace buildprobe
