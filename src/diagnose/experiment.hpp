#pragma once
// The means of diagnosis by experiment: build a program under other flags, blame flags, try a fix.

#include "invoke/executor.hpp"
#include "model/finding.hpp"
#include "model/probe.hpp"
#include "probe/culprits.hpp"

namespace buildprobe {

/// A toolchain under examination, and what it takes to try things with it.
struct ToolchainUnderTest {
  Invoker& invoker;
  const Catalog& catalog;
  const Toolchain& toolchain;
  Executor& executor;

  /// Its C and C++ compilers.
  std::vector<Compiler> compilers() const;
  /// The toolchain with `variant` in place of the compiler of that language.
  Toolchain with(const Compiler& variant) const;
  /// What a variant targets and defines, which its flags may have changed.
  Compiler identify(const Compiler& variant) const;
  /// Uses the language's library, and arithmetic that the flags' instruction sets are likely to touch.
  std::string simplest_program(const Compiler& compiler) const;
  /// Compiles and links under the user's flags, with warnings silenced.
  ToolResult build(const Compiler& compiler, const std::string& code) const;
  Outcome run(const Artifact& program) const;
  /// Whether programs run on this machine itself, with nothing in between.
  bool runs_directly() const;
};

/// Runs tools through the invoker, so that they are logged.
class LoggingRunner : public CommandRunner {
public:
  explicit LoggingRunner(Invoker& invoker) : invoker_(invoker) {}
  Outcome run(const Command& command) override { return invoker_.execute(command); }

private:
  Invoker& invoker_;
};

/// Finds the culprits and, where removing flags was seen to cure the fault, makes that the fix. Returns whether it did.
bool blame_flags(Finding& finding, const Compiler& compiler, const FaultTest& shows_fault);
/// Makes the first of `additions` that cures the fault the fix. Returns whether one did.
bool try_adding(Finding& finding, const Compiler& compiler, const std::vector<Words>& additions,
                const FaultTest& shows_fault);

/// `flags` without those that `removed` has, each with its argument.
Words flags_except(const Words& flags, const Words& removed);
/// Shell commands that write `source` to a file, compile it, and link it unless there are no `link_flags`.
std::string script_for(const Compiler& compiler, const std::string& source, const Words& compile_flags,
                       const std::optional<Words>& link_flags);
/// The same under the user's flags; `then_run` also runs the program.
std::string script_for(const ToolchainUnderTest& tested, const Compiler& compiler, const std::string& source,
                       bool then_run);
/// A `buildprobe check` command that asks this compiler.
std::string check_command(const ToolchainUnderTest& tested, const Compiler& compiler, const Words& questions);

} // namespace buildprobe
