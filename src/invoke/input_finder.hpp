#pragma once

#include "base/memo.hpp"
#include "cache/header_closure.hpp"
#include "invoke/jobs.hpp"
#include "invoke/result_cache.hpp"
#include "invoke/tool_runner.hpp"
#include "toolchain/messages/driver_plan.hpp"

// Works out everything outside a job that could change its result, without running the job.
//
// The driver is asked for its plan (`-###`) in every run, through any wrapper, because nothing else shows which
// compiler stands behind one, or what `-march=native` means today. The plan names the tools, and the tools name their
// search folders. cache/ then follows the job's headers or libraries through those folders, and hashes the files. A
// plan is asked for once for each set of the flags that could change it, which is once for most runs.
//
// Whatever cannot be followed becomes an obstacle, and the job is simply run.
namespace buildprobe {

/// Safe for threads.
class InputFinder {
public:
  InputFinder(ToolRunner& tools, ResultCache& results) : tool_runner_(tools), results_(results) {}

  /// The jobs must be anchored.
  Inputs find(const Compiler& compiler, const CompileJob& job);
  Inputs find(const Compiler& compiler, const LinkJob& job);
  /// As the driver names it under these flags; empty if it does not.
  std::string triple(const Compiler& compiler, const Words& flags);
  /// Returns whether any file changed since it was looked at.
  bool refresh(const PathFilter& unchanged);

private:
  /// A compiler under the flags that may change its plan.
  struct Driver {
    std::optional<DriverPlan> plan;
    Compiler compiler;
    Words flags;
    std::string lasting_key; ///< The same in any run.
    std::string key;         ///< Also tells environments apart.
  };

  std::shared_ptr<const Driver> driver_of(const Compiler& compiler, const Words& flags, const Words& link_flags);
  /// The compiler that nvcc hands host code to; null for any other driver.
  std::shared_ptr<const Driver> host_of(const Driver& driver);
  void watch_named_paths(const Words& flags);
  /// Runs a tool beside an empty source.
  ToolResult ask(const Compiler& compiler, const Words& words);
  static Words tool_paths(const Driver& driver, const Words& names);
  Fingerprint tools_of(const Driver& driver, Stage stage);
  Words cached_folders(const Driver& driver, Stage stage, const std::function<Words()>& ask_tools);
  Words include_folders(const Driver& driver);
  Words linker_folders(const Driver& driver);
  void add_named_files(const Words& paths, Fingerprint& fingerprint);

  ToolRunner& tool_runner_;
  ResultCache& results_;
  Memo<Driver> drivers_;
  Memo<Fingerprint> tools_;
  Memo<Words> folders_;
  Memo<Inputs> links_;
  std::mutex files_mutex_; ///< Guards the two below.
  FileObserver files_;
  HeaderClosure headers_{files_};
};

} // namespace buildprobe
