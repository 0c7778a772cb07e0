#pragma once

#include "diagnose/experiment.hpp"

namespace buildprobe {

/// A build of several steps that writes down each command as it runs it, so that a finding's `reproduce` is the very
/// build that failed. After a failure the remaining steps do nothing, and give empty artifacts.
class ScriptedBuild {
public:
  /// `tested` must outlive it.
  explicit ScriptedBuild(const ToolchainUnderTest& tested) : tested_(tested) {}

  /// The object is called probe-NAME. Warnings are silenced.
  Artifact compile(const Compiler& compiler, const Words& flags, const std::string& name, const std::string& source);
  Artifact link(const Compiler& compiler, LinkJob job);
  /// As Autoconf and CMake do it. `ranlib` may be empty.
  Artifact archive(const Words& ar, const Words& ranlib, const std::vector<Artifact>& objects);
  void run(const Artifact& program, const std::vector<Artifact>& libraries);
  /// For a step that the caller carried out.
  Artifact record(const ToolResult& result);
  void add_command(const std::string& command) { commands_.push_back(command); }

  bool ok() const { return ok_; }
  /// What the last step printed, and how it ended if that tells something.
  const std::string& messages() const { return messages_; }
  std::string script() const { return join(commands_, " && "); }

private:
  const ToolchainUnderTest& tested_;
  Words commands_;
  std::string messages_;
  bool ok_ = true;
};

/// A link as Autoconf and CMake spell it: the compiler's flags and LDFLAGS before the inputs, and LIBS after them.
LinkJob link_as_builds_do(const ToolchainUnderTest& tested, const Compiler& compiler, std::vector<Artifact> inputs);

} // namespace buildprobe
