#pragma once

#include "frontends/cmake/intercept/recipe.hpp"
#include "frontends/cmake/intercept/replies.hpp"

namespace buildprobe::cmake {

/// Gives each call its recipe: one from earlier in this configure, one from the cache, or one that CMake is made to
/// generate now, which takes as long as a check of its own.
class RecipeStore {
public:
  /// `exchange` is the folder that holds the recorder.
  RecipeStore(Cache& store, fs::path exchange, std::string build_folder, RunInCMake run_in_cmake);

  /// `environment` is as for `recipe_key`.
  const Recipe& recipe_for(const Call& call, const TestProject& project, const Request& request,
                           const Words& environment);

private:
  Recipe learn(const Call& call, const TestProject& project, const Request& request);

  Cache& store_;
  fs::path exchange_;
  std::string build_folder_;
  RunInCMake run_in_cmake_;
  std::map<std::string, Recipe> recipes_;
};

} // namespace buildprobe::cmake
