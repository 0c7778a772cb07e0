#pragma once

#include "invoke/executor.hpp"
#include "model/check_kind.hpp"

// A check is one source, compiled and perhaps linked and run, with complete command lines. It is what all parts have in
// common: our own questions, the try_compile calls that `buildprobe cmake` intercepts, those that `doctor` finds in a
// log, and those that `try-run` runs. Each writes its own sources, and reads its own meaning into the result.
namespace buildprobe {

/// When the one who asked can see what the tools printed, beyond copying it to a log.
enum class OutputUse { never, on_success, always };

struct Check {
  Compiler compiler; ///< Only what `command_of` keeps matters.
  CompileJob compile;
  Stage last_stage = Stage::compile;
  LinkJob link;                   ///< Without inputs: the object is the only one.
  std::optional<Compiler> linker; ///< Where the link is not started like the compile.
  Words arguments;                ///< For the program.

  // The rest describes a check of somebody's configure.
  CheckKind kind = CheckKind::other;
  std::string name; ///< The variable that receives the answer.
  /// The flags that a flag check is about. They are in `compile` or `link` too, after all others.
  Words tested_flags;
  std::string question; ///< One of our questions that means the same; empty if none does.
  OutputUse output_use = OutputUse::never;
  std::string file_content; ///< That of `compile.path`, if the source is compiled where it lies.
  /// The build folder, if the answer is the same in any other whose files are the same.
  std::string movable_folder;

  bool links() const { return last_stage >= Stage::link; }
  const Compiler& link_driver() const { return linker ? *linker : compiler; }
  /// The flags of the compile, then those of the link.
  Words all_flags() const;
  /// Equal for checks that give the same answer while no outside file or variable changes.
  std::string key() const;
};

/// Stands for the build folder in keys, and in output that is kept.
inline constexpr std::string_view build_folder_placeholder = "<BUILDPROBE_BUILD_FOLDER>";

/// A check that stops after the compile.
Check compile_check(const Compiler& compiler, CompileJob compile);
/// One that also links. As in a build, the link gets the compile's flags before its own.
Check link_check(const Compiler& compiler, const Words& flags, std::string code, const Words& link_flags);

/// What the tools made of a check, as far as they got.
struct BuildResult {
  ToolResult compiled;
  std::optional<ToolResult> linked;

  const ToolResult& last() const { return linked ? *linked : compiled; }
  bool ok() const { return last().ok(); }
  bool broke() const { return last().broke(); }
  /// The last step, with the messages of both.
  ToolResult merged() const;
};

/// Decides from a compile that succeeded whether to go on to the link. The link's flags are read afterwards.
using LinkCondition = std::function<bool(const ToolResult& compiled)>;

BuildResult build_check(Invoker& invoker, const Check& check, const LinkCondition& wants_link = {});
/// How to run the check's program, once it is built.
RunJob run_job_of(const Check& check, Artifact program, const Settings& settings);

} // namespace buildprobe
