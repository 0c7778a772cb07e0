#pragma once

#include "cli/command.hpp"
#include "model/probe.hpp"
#include "probe/engine.hpp"

namespace buildprobe {

/// What the common options ask for.
Settings settings_from(const Arguments& arguments);

/// Those of --profile; else ./buildprobe.toml, or `default`.
Words profile_names_from(const Arguments& arguments);

/// What every command that drives a toolchain starts from.
class Session {
public:
  explicit Session(const Arguments& arguments);

  /// From the toolchain options, toolchain files and the environment.
  ToolchainRequest request();
  /// What `request` gives from now on.
  void use_request(ToolchainRequest request) { request_ = std::move(request); }
  /// Where this toolchain's programs run, as the options ask. A --results file must hold all that `questions` run.
  std::unique_ptr<Executor> executor(const Toolchain& toolchain, const Words& questions = {});

  Catalog catalog; ///< With `--probes`.
  std::unique_ptr<CommandRunner> runner;
  Invoker invoker;

private:
  Arguments arguments_;
  std::optional<ToolchainRequest> request_;
};

} // namespace buildprobe
