#pragma once

#include "checks/journal.hpp"
#include "frontends/cmake/intercept/environment.hpp"
#include "frontends/cmake/intercept/history.hpp"
#include "frontends/cmake/intercept/project_scan.hpp"
#include "frontends/cmake/intercept/replies.hpp"

namespace buildprobe::cmake {

/// Has CMake run the code in the middle of the current call, and returns the values of these variables.
using Errand = std::function<Request(const std::string& code, const Words& variables)>;

struct Venue {
  fs::path session; ///< Holds the files that CMake and buildprobe exchange.
  Folders folders;
  ProjectScan scan;
  Words watched; ///< The environment variables that come with each call, but for the locale's.
};

/// Turns each intercepted call into the code that answers it.
class Answerer {
public:
  Answerer(CommandRunner& runner, Settings settings, Venue venue, Memory& memory, Tally& tally, Errand errand);

  std::string reply_to(const Request& request);

private:
  /// All that rests on CMake's environment.
  struct Shop {
    Shop(const Environment::Variables& variables, CommandRunner& runner, const Settings& settings)
        : environment(variables), invoker(runner, settings), solver(invoker) {}
    AdoptedEnvironment environment;
    Invoker invoker;
    Solver solver;
  };

  std::string answer_call(const Request& request);
  void follow_environment(const Request& request);
  void notice_changed_files(const Build& build, const Request& request);
  const Recipe& recipe_for(const Call& call, const Check& check, const Request& request);
  Recipe learn_recipe(const Call& call, const Check& check, const Request& request);
  void guess_ahead(const Call& call, const Check& check, const Recipe& recipe, const Build& build);
  Answer answer_with_output(const Call& call, const Check& check, const Recipe& recipe, const Request& request,
                            const Build& build);
  RunResult run_program(const Call& call, const Build& build, const Answer& answer);

  CommandRunner& runner_;
  Settings settings_;
  Venue venue_;
  Memory& memory_;
  Tally& tally_;
  Errand errand_;

  std::chrono::steady_clock::time_point last_reply_;
  bool files_may_have_changed_ = false;
  Words watched_values_;
  Words recipe_environment_;
  std::unique_ptr<Shop> shop_;
  std::map<std::string, Recipe> recipes_;
};

} // namespace buildprobe::cmake
