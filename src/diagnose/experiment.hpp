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
  /// Those and its Fortran compiler.
  std::vector<Compiler> standalone_compilers() const;
  /// The toolchain with `variant` in place of the compiler of that language, and all in the variant's environment.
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
  /// Why no program of ours can be run; empty if any can.
  std::string obstacle_to_running() const;
};

/// A changed toolchain, ready to be tried. Programs that run on this machine get its environment.
class Variant {
  Toolchain toolchain_;
  std::unique_ptr<Executor> own_executor_;

public:
  Variant(const ToolchainUnderTest& original, Toolchain toolchain);
  Variant(const ToolchainUnderTest& original, const Compiler& compiler) : Variant(original, original.with(compiler)) {}
  Variant(const Variant&) = delete;
  Variant& operator=(const Variant&) = delete;

  const ToolchainUnderTest tested;
};

/// Stands for the compilers of all these languages in a search for culprits: it has the flags of each.
Compiler with_flags_of(const Toolchain& toolchain, const std::vector<Language>& languages);
/// The toolchain without the flags and variables that `all` has and its `variant` lacks.
Toolchain reduced_like(Toolchain toolchain, const Compiler& all, const Compiler& variant);

/// The libraries that the user names with -l or by their paths, but for those of the compiler and the C library.
Words own_libraries(const Words& link_flags);
/// Links those in, although our programs do not call them as the user's do.
Compiler with_libraries_kept(Compiler compiler);
/// Where the user's flags and variables have the linker look for libraries, in order and absolute.
Words library_folders(const Compiler& compiler);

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
/// The same, but tries the variables of the environment first. The test must also hold for a variant that fails in
/// another way, since a build may need those variables. Set `reproduce` before.
bool blame_setting(Finding& finding, const Compiler& compiler, const FaultTest& shows_fault);
/// Adds each of `additions` in turn, and makes the first that removes the fault the fix. Returns whether one did.
bool try_adding(Finding& finding, const Compiler& compiler, const std::vector<Words>& additions,
                const FaultTest& shows_fault);

/// `flags` without those that `removed` has, each with its argument.
Words flags_except(const Words& flags, const Words& removed);
/// A shell command that writes `source` to a file.
std::string command_writing(const std::string& source, const std::string& file);
/// Shell commands that write `source` to a file, compile it, and link it unless there are no `link_flags`.
std::string script_for(const Compiler& compiler, const std::string& source, const Words& compile_flags,
                       const std::optional<Words>& link_flags);
/// The same under the user's flags; `then_run` also runs the program.
std::string script_for(const ToolchainUnderTest& tested, const Compiler& compiler, const std::string& source,
                       bool then_run);
/// A `buildprobe check` command that asks this compiler, and any other that the questions need.
std::string check_command(const ToolchainUnderTest& tested, const Compiler& compiler, const Words& questions);

} // namespace buildprobe
