#pragma once
// A tool's message says that something failed, but seldom which of the user's flags is to blame or what would help.
// So we find out by experiment. A caller describes the fault as a `FaultTest`, which builds something with a variant
// of the compiler: a copy that has fewer or other flags. The functions here choose the variants, and record in a
// finding which flags matter and which change was seen to work. Builds go through the invoker, so they are cached.

#include "invoke/executor.hpp"
#include "model/finding.hpp"
#include "model/probe.hpp"
#include "probe/culprits.hpp"

namespace buildprobe {

/// The toolchain that is being diagnosed, and what it takes to try things with it.
struct ToolchainUnderTest {
  Invoker& invoker;
  const Catalog& catalog;
  const Toolchain& toolchain;
  Executor& executor;

  /// Its C and C++ compilers, in the order of the table of languages.
  std::vector<Compiler> compilers() const;
  /// The toolchain with `variant` in place of the compiler of that language.
  Toolchain with(const Compiler& variant) const;
  /// What a variant targets and defines, which its flags may have changed.
  Compiler identify(const Compiler& variant) const;
  /// A program that uses the language's library, and does arithmetic for which the compiler is likely to use the
  /// instruction sets that the flags enable. For a toolchain that cannot link, an empty one.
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

/// How much of a tool's output a finding quotes where the first error tells the story.
inline constexpr std::size_t lines_of_first_error = 6;
/// How many instruction sets a message names. One -march enables dozens, and the first few show the kind.
inline constexpr std::size_t features_in_message = 6;

/// Finds the culprits and, if the fault was seen to go when flags are removed, makes that the fix. Returns whether
/// it did.
bool blame_flags(Finding& finding, const Compiler& compiler, const FaultTest& shows_fault);
/// Adds each of `additions` in turn, and makes the first that removes the fault the fix. Returns whether one did.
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
