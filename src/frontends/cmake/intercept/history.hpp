#pragma once

#include "checks/prefetcher.hpp"
#include "frontends/cmake/intercept/check_list.hpp"

#include <set>

namespace buildprobe::cmake {

/// What a project asked before, and how to prepare it for this configure. All of it is a hint: a wrong one costs time.
class Memory {
public:
  /// `listed` are checks from a file, which join those that the cache remembers.
  /// `stage` is a scratch folder.
  Memory(Cache& cache, Folders folders, fs::path stage, std::vector<Check> listed);

  /// Takes note of each compiler that CMake has found since the last call, and starts on its checks with the recipes
  /// that it had last time.
  void meet_compilers(const Request& request, Solver& solver);
  /// Starts on the checks that have the same setting as this one, whose recipe is now known for sure.
  void meet_recipe(const Request& request, const Check& check, const Recipe& recipe, Solver& solver);
  /// For a new solver.
  void start_over();

  /// The check with the generated files that it reads, unless it could not be prepared another time.
  std::optional<Check> to_remember(Check check, const Build& build, Invoker& invoker) const;
  void note_asked(const Check& remembered);
  /// Returns the list that the project now has. A configure that was not `complete` only adds to the earlier one.
  std::vector<Check> save(bool complete);

private:
  std::vector<Build> builds_with(const std::map<std::string, Recipe>& recipes) const;
  Words list_slots() const;

  Cache& cache_;
  Folders folders_;
  fs::path stage_;
  bool reconfiguring_;
  std::vector<Check> earlier_, asked_;
  std::map<Language, Surroundings> surroundings_;
  std::map<std::string, std::vector<Words>> started_; ///< The commands of the recipes tried, by setting.
  std::set<std::string> met_settings_;
};

} // namespace buildprobe::cmake
