#pragma once

#include "model/finding.hpp"

#include <map>

namespace buildprobe {

enum class Stage { preprocess, compile, link, run };
enum class Builds { yes, no, unknown, error };
enum class Runs { not_applicable, yes, no, wrong, unknown, error };
enum class Cause {
  none,
  unknown_flag,
  ignored_flag,
  compiler_rejects,
  assembler_rejects,
  missing_tool,
  missing_header,
  missing_library,
  missing_symbol,
  other_architecture,
  user_flags,
  needs_failed,
  cpu_lacks_feature,
  no_runner,
  cannot_execute,
  loader_fails,
  crash,
  wrong_result,
  unstable_result,
  timeout,
  compiler_crash,
};

/// One command and what it said. Scratch files have relative names, so a step reads the same in every run.
struct Step {
  Stage stage = Stage::compile;
  Words command;
  std::string source; ///< The text that was compiled, where it is not a file of the user's or a built-in one.
  std::string output; ///< Both streams.
  std::string end;    ///< "exit 1", "signal 4", "timed out" or "not started".
};

/// What must start a program, as mpiexec does.
struct JobLauncher {
  Words command; ///< Empty if programs start by themselves.
  std::map<std::string, std::string> variables;
};

/// Tells a build which library or tool an answer is about, where it could else find another.
struct BuildInput {
  std::string cmake_name, variable; ///< For cache.cmake and env.sh. The first may be empty.
  Words words;
  bool is_command = false; ///< Otherwise the words are a link line.
};

struct Result {
  Builds builds = Builds::unknown;
  Runs runs = Runs::not_applicable;
  Cause cause = Cause::none;
  std::optional<std::string> value;
  bool value_is_number = false;
  Words flags;        ///< What code that uses the feature is compiled and linked with, those of its needs included.
  Words link_flags;   ///< For the link only.
  Words libraries;    ///< Without `-l`.
  Words definitions;  ///< `NAME` or `NAME=VALUE`: what such code is compiled with besides its flags.
  std::string reason; ///< One line on why it is not a plain yes. The same whether batched, cached or neither.

  Words needs;                 ///< The questions that it needed directly.
  Words instruction_sets;      ///< The instruction-set probes that it is or needs, directly or not.
  Words culprits;              ///< The smallest set of the user's flags without which it works.
  Words remarks;               ///< What a tool said of a flag that works all the same.
  std::vector<Step> evidence;  ///< The steps that decided, the decisive one last. They may answer a whole batch.
  std::optional<double> speed; ///< From `--bench`.
  std::string speed_unit;
  JobLauncher launcher; ///< Also for the programs of the probes that need this one.
  std::vector<BuildInput> build_inputs;
  Findings findings;         ///< What came to light on the way, and cannot be read from the fields above.
  bool is_explained = false; ///< Its failure needs no other finding than those.

  /// What options and backends ask: it builds, and was not seen to run wrong.
  bool usable() const { return builds == Builds::yes && runs != Runs::wrong; }
  bool has_error() const { return builds == Builds::error || runs == Runs::error; }
};

/// Keyed by the question as typed.
using Results = std::map<std::string, Result>;

} // namespace buildprobe
