#pragma once

#include "base/memo.hpp"
#include "cache/header_closure.hpp"
#include "invoke/invoker.hpp"
#include "invoke/scratch.hpp"
#include "toolchain/driver_plan.hpp"

namespace buildprobe {

/// What a job depends on, or why that cannot be known.
struct Dependence {
  Fingerprint fingerprint;
  std::string obstacle; ///< If not empty, the job must not be cached.
};

/// Works out everything outside a job that could change its result. Safe for threads.
///
/// The driver is asked for its plan in every run, through any wrapper, because nothing else shows which compiler stands
/// behind one, or what `-march=native` means today. The plan names the tools and folders; the files are then hashed.
class Dependencies {
public:
  Dependencies(CommandRunner& runner, Scratch& scratch, Cache& cache, std::chrono::milliseconds timeout)
      : runner_(runner), scratch_(scratch), cache_(cache), timeout_(timeout) {}

  /// The jobs' flags have their paths anchored and their response files expanded.
  Dependence of(const Compiler& compiler, const CompileJob& job);
  Dependence of(const Compiler& compiler, const LinkJob& job);
  /// As the driver names it under these flags; empty if it does not.
  std::string triple(const Compiler& compiler, const Words& flags);
  /// Returns whether any file changed since it was looked at.
  bool refresh(const PathFilter& unchanged);

private:
  struct View {
    std::optional<DriverPlan> plan;
    Compiler compiler;
    Words flags;
    std::string key;
  };

  std::shared_ptr<const View> view_of(const Compiler& compiler, const Words& flags, const Words& link_flags);
  std::shared_ptr<const View> host_view_of(const View& view);
  void watch_named_paths(const Words& flags);
  Outcome ask(const Words& words, Language language);
  Words tool_paths(const View& view, const Words& names);
  Fingerprint tools_of(const View& view, bool for_link);
  Words remembered(const View& view, const std::string& what, bool for_link, const std::function<Words()>& find_out);
  Words include_folders(const View& view);
  Words linker_folders(const View& view);
  void add_named_files(const Words& paths, Fingerprint& fingerprint);

  CommandRunner& runner_;
  Scratch& scratch_;
  Cache& cache_;
  std::chrono::milliseconds timeout_;
  Memo<View> views_;
  Memo<Fingerprint> tools_;
  Memo<Words> folders_;
  Memo<Dependence> links_;
  std::mutex files_mutex_; ///< Guards the two below.
  FileObserver files_;
  HeaderClosure headers_{files_};
};

} // namespace buildprobe
