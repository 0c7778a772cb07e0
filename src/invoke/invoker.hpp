#pragma once

#include "exec/command.hpp"
#include "invoke/jobs.hpp"
#include "invoke/result_cache.hpp"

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

/// Gives an invocation of the same tool that must succeed.
using MakeControl = std::function<Invocation()>;

/// The way to run a tool. An equal invocation is carried out once in a run, and once ever while nothing that it depends
/// on changes. It has no working folder or environment of its own: each invocation and compiler brings them. Safe for
/// threads.
class Invoker {
public:
  Invoker(CommandRunner& runner, Settings settings);
  ~Invoker();
  Invoker(const Invoker&) = delete;
  Invoker& operator=(const Invoker&) = delete;

  /// Without `find_inputs` the tool is run each time. With it, the result may come from the cache.
  /// A failure that is no verdict on the input is then repeated, and held against the control if there is one.
  ToolResult run(const Invocation& invocation, const FindInputs& find_inputs = {}, const MakeControl& control = {});

  /// Of `compiler`, only what `command_of` keeps is read.
  ToolResult compile(const Compiler& compiler, const CompileJob& job);
  ToolResult link(const Compiler& compiler, const LinkJob& job);
  /// Runs the driver with these arguments and no input. Never cached. Both streams are in the step.
  ToolResult query(const Compiler& compiler, const Words& arguments);
  /// Runs and logs a command that is not a build tool, such as a built program, in the folder that it names.
  Outcome execute(const Command& command);

  /// What the job's result depends on. For a link, `LinkJob::inputs` are not read.
  Inputs inputs_of(const Compiler& compiler, const CompileJob& job);
  Inputs inputs_of(const Compiler& compiler, const LinkJob& job);
  /// The target triple that the driver names under these flags; empty if it names none.
  std::string triple(const Compiler& compiler, const Words& flags);
  /// Whether the driver's plan shows that no launcher, wrapper, specs or configuration file can change a flag.
  bool is_bare(const Compiler& compiler, const Words& flags);
  /// Whether the link has libraries beyond the toolchain's own, by whatever way: see added_libraries.hpp.
  bool adds_libraries(const Compiler& compiler, const LinkJob& job);
  /// While this is set, every compile and link that is asked for throws Interrupted.
  void set_interrupted(bool interrupted);
  /// Files are looked at once. Call this where they may have changed since; it costs a `stat` for each one seen, and
  /// forgets what rests on changed ones. Returns whether any had changed. Paths that pass the filter are left out.
  bool refresh(const PathFilter& unchanged = {});

  /// How a job names a path of `builtin_files()`, or one of their folders.
  std::string builtin_path(const std::string& path);
  /// How a job names a folder that holds these files, keyed by name.
  std::string folder_of(const std::map<std::string, std::string>& files);
  /// A new empty folder, removed with the invoker.
  fs::path make_folder();

  const Settings& settings() const;
  /// For results that stand for several invocations.
  ResultCache& results();
  /// For bytes that depend on nothing but their key.
  Cache& store();
  /// Every command so far and its output, for probes.log.
  std::string log() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace buildprobe
