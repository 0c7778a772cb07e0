#pragma once

#include "checks/journal.hpp"
#include "frontends/cmake/intercept/configure_log.hpp"
#include "frontends/cmake/intercept/history.hpp"
#include "frontends/cmake/intercept/project_scan.hpp"
#include "frontends/cmake/intercept/recipe_store.hpp"

// Turns each intercepted try_compile or try_run into the CMake code that answers it:
//
//   Request  ->  Call  ->  TestProject  + Recipe  ->  Check  ->  Answer  ->  code
//
// The promise is CMake's own answer, with every variable and file that the project could look at afterwards. Any step
// may throw NotUnderstood, and the call then goes to CMake unchanged.
namespace buildprobe::cmake {

/// What stays the same during one configure.
struct ConfigureSetup {
  fs::path exchange; ///< Holds the files that CMake and buildprobe exchange.
  Folders folders;
  ProjectScan scan;
  Words watched; ///< The environment variables that come with each call, but for the locale's.
};

class Answerer {
public:
  /// The references must outlive it.
  Answerer(Invoker& invoker, ConfigureSetup setup, History& history, Journal& journal, LogEvents& log_events,
           RunInCMake run_in_cmake);

  /// Calls `reply` once, as early as it can, with the code that CMake is to run.
  void serve(const Request& request, const std::function<void(const std::string&)>& reply);

private:
  /// One call, and what it has been turned into.
  struct Asked {
    const Request& request;
    Call call;
    TestProject project;
    const Recipe& recipe;
    Check check;
  };

  struct Answered {
    Asked asked;
    Answer answer;
    std::optional<RunResult> run;
    std::string code;
  };

  Answered answer_call(const Request& request);
  Asked understand(const Request& request);
  void follow_environment(const Request& request);
  void notice_changed_files(const Check& check);
  void guess_ahead(const Asked& asked);
  Answer find_answer(Asked& asked);
  Answer answer_with_output(const Asked& asked);
  RunResult run_program(const Asked& asked, const Answer& answer);
  void record(Asked& asked, Answer answer, const std::optional<RunResult>& run);

  Invoker& invoker_;
  ConfigureSetup setup_;
  History& history_;
  Journal& journal_;
  LogEvents& log_events_;
  RunInCMake run_in_cmake_;
  RecipeStore recipes_;

  std::chrono::steady_clock::time_point last_reply_;
  bool files_may_have_changed_ = false;

  // These follow CMake's environment, which presets and projects change.
  Words watched_values_;
  Words recipe_environment_;
  WorkingContext context_;
  std::optional<Prefetcher> prefetcher_;
};

} // namespace buildprobe::cmake
