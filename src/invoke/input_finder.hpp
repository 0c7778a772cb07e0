#pragma once

#include "cache/fortran_scan.hpp"
#include "cache/header_closure.hpp"
#include "invoke/planner.hpp"
#include "invoke/result_cache.hpp"

// Works out everything outside a job that could change its result, without running the job.
//
// The driver's plan names the tools and gives their command lines, and the tools name their search folders. cache/ then
// follows the job's headers or libraries through those folders, and hashes the files.
//
// Whatever cannot be followed becomes an obstacle, and the job is simply run. That includes any word that is not
// understood and names something that exists.
namespace buildprobe {

/// Safe for threads.
class InputFinder {
public:
  InputFinder(ToolRunner& tools, ResultCache& results) : tool_runner_(tools), results_(results) {}

  /// The jobs must be anchored.
  Inputs find(const Compiler& compiler, const CompileJob& job);
  Inputs find(const Compiler& compiler, const LinkJob& job);
  /// The libraries, objects and scripts among the link's inputs; nothing if they cannot all be known.
  std::optional<Words> files_linked(const Compiler& compiler, const LinkJob& job);
  std::shared_ptr<const Driver> driver_of(const Compiler& compiler, const LinkJob& job) {
    return planner_.plan(compiler, job).driver;
  }
  /// As the driver names it under these flags; empty if it does not.
  std::string triple(const Compiler& compiler, const Words& flags);
  /// See `Driver::is_bare`.
  bool is_bare(const Compiler& compiler, const Words& flags);
  /// Returns whether any file changed since it was looked at.
  bool refresh(const PathFilter& unchanged);

private:
  /// The programs of a stage with their libraries, and the variables that they read.
  std::shared_ptr<const Inputs> programs_of(const Driver& driver, Stage stage);
  /// Those, the plan, and the files that the plan's compiles name.
  std::shared_ptr<const Inputs> tools_of(const Driver& driver, Stage stage);
  /// The inputs of any job with these flags, if the driver rejects one of them as unknown.
  std::optional<Inputs> inputs_of_rejection(const Compiler& compiler, const Words& flags);
  Inputs files_named_for_compiles(const NamedPlaces& places, const WorkingContext& context);
  Inputs plugins_of(const NamedPlaces& places, const WorkingContext& context);
  /// `question` must hold all that the answer depends on, other than the stage's programs.
  Words cached_folders(const Driver& driver, Stage stage, const std::string& question,
                       const std::function<Words()>& ask_tools);
  Words include_folders(const Driver& driver);
  Words linker_folders(const Driver& driver, const DriverPlan& plan, const std::string& emulation);
  void add_places_of_linker_wrappers(const Driver& driver, const DriverPlan& plan, NamedPlaces& places);
  Inputs link_inputs(const Compiler& compiler, const Driver& driver, const DriverPlan& plan, NamedPlaces places);

  ToolRunner& tool_runner_;
  ResultCache& results_;
  SharedFiles files_;
  HeaderClosure headers_{files_.observer};                                 ///< Under the mutex of `files_`.
  HeaderClosure fortran_includes_{files_.observer, scan_fortran_includes}; ///< Likewise.
  Planner planner_{tool_runner_, files_};
  Memo<Inputs> programs_, tools_, links_;
  Memo<Words> folders_;
  Memo<std::optional<Inputs>> rejections_;
  /// An object was asked for whose `.include` or `.incbin` is carried out only when it is linked.
  std::atomic<bool> links_may_assemble_files_{false};
};

} // namespace buildprobe
