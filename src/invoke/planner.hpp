#pragma once

#include "base/memo.hpp"
#include "cache/observer.hpp"
#include "invoke/jobs.hpp"
#include "invoke/tool_runner.hpp"
#include "toolchain/messages/driver_plan.hpp"

// Asks drivers what they would do with a job.
//
// The plan (`-###`) is asked for in every run, through any wrapper, because nothing else shows which compiler stands
// behind one, or what `-march=native` means today. To spare a process for each job, the flags that the table of options
// knows to leave the plan alone are left out, so that most runs need one or two plans. The table speaks only for a bare
// GCC or Clang. Specs, a configuration file or a wrapper can give any flag any meaning, and then the driver is asked
// about the job's own command, less only some flags that those rules do not speak of.
namespace buildprobe {

/// A `FileObserver` that threads take turns with.
struct SharedFiles {
  std::mutex mutex;
  FileObserver observer;

  /// Takes the mutex whenever it is called.
  ReadResponseFile response_file_reader();
};

/// A compiler under some flags, and what it said to them.
struct Driver {
  std::optional<DriverPlan> plan;
  std::string refusal; ///< Without a plan: its errors about the flags, if any.
  Compiler compiler;   ///< Without its target, since the first to ask may not know that yet.
  Words flags;
  bool is_wrapped = false; ///< The compiler's program is not the one that made the plan.
  bool is_bare = false;    ///< It has only its built-in rules.
  std::string rules;       ///< Otherwise the text of those that can be read.
  std::string key;         ///< Tells drivers apart within a run.
};

struct PlannedJob {
  std::shared_ptr<const Driver> driver;
  Words other_flags; ///< Those that it was not asked about.
};

/// Safe for threads.
class Planner {
public:
  Planner(ToolRunner& tools, SharedFiles& files) : tool_runner_(tools), files_(files) {}

  /// A `refusal` here is the driver's answer to the job itself.
  PlannedJob plan(const Compiler& compiler, const CompileJob& job);
  PlannedJob plan(const Compiler& compiler, const LinkJob& job);
  /// The plan to compile and link a program, under those of the flags that a bare driver could mind.
  std::shared_ptr<const Driver> common_plan(const Compiler& compiler, const Words& flags);
  /// The compiler that nvcc hands host code to; null for any other driver.
  std::shared_ptr<const Driver> host_of(const Driver& driver);
  /// Runs a tool beside an empty source.
  ToolResult ask(const Compiler& compiler, const Words& words);
  void forget() { drivers_.clear(); }

private:
  std::shared_ptr<const Driver> link_plan(const Compiler& compiler, const Words& flags, const Words& link_flags,
                                          bool shared);
  std::shared_ptr<const Driver> driver_of(const Compiler& compiler, const Words& flags, const Words& arguments,
                                          Stage stage);
  void watch_named_paths(const Words& arguments);
  void read_rules(const DriverPlan& plan, Driver& driver);

  ToolRunner& tool_runner_;
  SharedFiles& files_;
  Memo<Driver> drivers_;
};

} // namespace buildprobe
