#pragma once

#include "invoke/invoker.hpp"

namespace buildprobe {

struct RunJob {
  Artifact program;
  std::vector<Artifact> libraries; ///< Shared libraries to lie beside it.
  Words arguments;
  std::chrono::milliseconds timeout{60'000};
  Words unset_variables;
  JobLauncher launcher; ///< Only for a job that runs on this machine, without a runner.
};

/// Where built programs run. Safe for threads.
class Executor {
public:
  virtual ~Executor() = default;
  /// Why programs cannot be tried at all, in words; empty if they can.
  virtual std::string obstacle() const = 0;
  /// Whether speeds measured here are those of real hardware.
  virtual bool is_real_hardware() const = 0;
  /// Whether it runs any program that it is given. Otherwise it only knows those of a bundle.
  virtual bool runs_on_demand() const { return true; }
  /// The command as it is shown in evidence.
  virtual Words command_for(const RunJob& job) const = 0;
  /// Throws SystemError where the way to the machine fails, since that says nothing about the program.
  virtual Outcome run(const RunJob& job) = 0;
};

/// Whether these words before a program are known to leave it on the real CPU, as `taskset -c 0` does.
bool only_launches(const Words& runner);

/// Runs programs through the toolchain's runner if it has one, else directly where this machine can.
std::unique_ptr<Executor> make_local_executor(Invoker& invoker, const Toolchain& toolchain);

} // namespace buildprobe
