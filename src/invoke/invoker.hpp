#pragma once

#include "cache/cache.hpp"
#include "exec/command.hpp"
#include "toolchain/dialect.hpp"

#include <functional>

namespace buildprobe {

struct Settings {
  int jobs = 1;
  std::chrono::milliseconds timeout{60'000};
  std::optional<fs::path> cache_folder;
  bool batch = true;
  /// Told of each cache miss and its reason, if set. Called from any thread.
  std::function<void(const std::string&)> on_cache_miss;
  /// Keeps scratch folders and the time out of programs, so that building one again gives the same bytes.
  bool reproducible = false;
};

/// A file that a step made, held in memory.
struct Artifact {
  std::string name;
  std::shared_ptr<const std::string> bytes;
};

struct CompileJob {
  Depth depth = Depth::object;
  /// Everything after the compiler's program, the user's flags included: the invoker adds none.
  Words flags;
  std::string code; ///< Compiled as probe.c, probe.cpp or probe.cu, unless there is a `path`.
  std::string path; ///< An absolute path, or `Invoker::builtin_path` of a built-in file.
  Words more_code;  ///< Further translation units for the same command; only for `Depth::syntax` with GCC or Clang.
};

struct LinkJob {
  Words flags, link_flags, libraries; ///< As in LinkLine, the user's included.
  std::vector<Artifact> inputs;
  std::string shared_name;   ///< If set, makes the shared library of this name rather than a program.
  bool keeps_output = false; ///< Without it the artifact is empty.
};

struct ToolResult {
  /// `failed` is the tool's verdict on its input. The last two say nothing about the input, and are never cached.
  enum class Status { ok, failed, crashed, timed_out };
  Status status = Status::failed;
  Step step;
  std::string printed; ///< Standard output alone; for `Depth::preprocess` it is not in the step.
  Artifact artifact;
  bool ok() const { return status == Status::ok; }
  bool broke() const { return status == Status::crashed || status == Status::timed_out; }
};

/// As `Step::end` spells it.
std::string describe_end(const Outcome& outcome);

/// Runs single compiles and links, each in a scratch folder of its own under LC_ALL=C. An equal job is done once in a
/// run, and once ever while nothing that it depends on changes. Relative paths in flags start at our working folder.
/// Safe for threads.
class Invoker {
public:
  Invoker(CommandRunner& runner, Settings settings);
  ~Invoker();
  Invoker(const Invoker&) = delete;
  Invoker& operator=(const Invoker&) = delete;

  /// Of `compiler`, only the command, language, dialect, id and target are read.
  ToolResult compile(const Compiler& compiler, const CompileJob& job);
  ToolResult link(const Compiler& compiler, const LinkJob& job);
  /// Runs the driver with these arguments and no input. Never cached.
  ToolResult query(const Compiler& compiler, const Words& arguments);
  /// Runs any command as given, and logs it.
  Outcome execute(const Command& command);

  /// A digest of all outside files, tools and variables that the job depends on, or nothing if they cannot be known.
  /// For callers that keep answers of their own. For a link, `inputs` are not read.
  /// Files below `movable_folder` count by their place within it, wherever it is.
  std::optional<std::string> dependencies(const Compiler& compiler, const CompileJob& job,
                                          const std::string& movable_folder = "");
  std::optional<std::string> dependencies(const Compiler& compiler, const LinkJob& job);
  /// The paths of the files behind that digest, among the names of its other parts.
  std::optional<Words> inputs(const Compiler& compiler, const CompileJob& job);
  /// The target triple that the driver names under these flags; empty if it names none.
  std::string triple(const Compiler& compiler, const Words& flags);
  /// Files are looked at once. Call this where they may have changed since; it costs a `stat` for each one seen, and
  /// forgets what rests on changed ones. Returns whether any had changed. Paths that pass the filter are left out.
  bool refresh(const PathFilter& unchanged = {});

  /// How a job names a path of `builtin_files()`, or one of their folders.
  std::string builtin_path(const std::string& path);
  /// A new empty folder, removed with the invoker.
  fs::path make_folder();

  const Settings& settings() const;
  Cache& cache();
  /// Every command so far and its output, for probes.log.
  std::string log() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace buildprobe
