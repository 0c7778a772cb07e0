#pragma once

#include "checks/prefetcher.hpp"
#include "frontends/cmake/intercept/check_list.hpp"
#include "frontends/cmake/intercept/recipe.hpp"

#include <set>

namespace buildprobe::cmake {

/// What a project asked before, and how to prepare it for this configure. All of it is a hint: a wrong one costs time.
class History {
public:
  /// `listed` are checks from a file, which join those that the cache remembers.
  /// `stage` is a scratch folder.
  History(Cache& cache, Folders folders, fs::path stage, std::vector<TestProject> listed);

  /// Takes note of each compiler that CMake has found since the last call, and starts on its checks with the recipes
  /// that it had last time.
  void start_for_new_compilers(const Request& request, const WorkingContext& context, Prefetcher& prefetcher);
  /// Starts on the checks that have the same setting as this one, whose recipe is now known for sure.
  void start_for_recipe(const Request& request, const TestProject& project, const Recipe& recipe,
                        const WorkingContext& context, Prefetcher& prefetcher);
  /// For a new prefetcher.
  void start_over();

  /// The check with the generated files that it reads, unless it could not be prepared another time.
  std::optional<TestProject> to_remember(TestProject project, const Check& check, Invoker& invoker) const;
  void note_asked(const TestProject& remembered);
  /// Returns the list that the project now has. A configure that was not `complete` only adds to the earlier one.
  std::vector<TestProject> save(bool complete);

private:
  std::vector<Check> checks_with(const std::map<std::string, Recipe>& recipes, const WorkingContext& context) const;
  Words list_slots() const;

  Cache& cache_;
  Folders folders_;
  fs::path stage_;
  bool reconfiguring_;
  std::vector<TestProject> earlier_, asked_;
  std::map<Language, UserInputs> user_inputs_;
  std::map<std::string, std::vector<Words>> started_; ///< The commands of the recipes tried, by setting.
  std::set<std::string> seen_settings_;
};

} // namespace buildprobe::cmake
