#include "frontends/cmake/intercept/recipe_store.hpp"

#include "frontends/cmake/intercept/recipe_key.hpp"

namespace buildprobe::cmake {

RecipeStore::RecipeStore(Cache& store, fs::path exchange, std::string build_folder, RunInCMake run_in_cmake)
    : store_(store), exchange_(std::move(exchange)), build_folder_(std::move(build_folder)),
      run_in_cmake_(std::move(run_in_cmake)) {}

const Recipe& RecipeStore::recipe_for(const Call& call, const TestProject& project, const Request& request,
                                      const Words& environment) {
  const RecipeKey key = recipe_key(call, project, request, environment, build_folder_);
  if (const auto known = recipes_.find(key.digest); known != recipes_.end() && key.life != RecipeKey::Life::one_call)
    return known->second;

  const bool lasting = key.life == RecipeKey::Life::lasting;
  const Folders folders{"", build_folder_};
  std::optional<Recipe> recipe;
  if (lasting)
    recipe = decode_recipe(store_.load(key.digest, {}).value_or(""));
  if (recipe)
    return recipes_[key.digest] = key.movable ? respelt(*recipe, folders, &Folders::local) : *recipe;

  recipe = learn(call, project, request);
  const std::string bytes = encode_recipe(key.movable ? respelt(*recipe, folders, &Folders::portable) : *recipe);
  // A name that was left in would point another build folder at this one.
  if (lasting && !recipe->commands.empty() && !(key.movable && contains(bytes, build_folder_)))
    store_.store(key.digest, {}, bytes);
  return recipes_[key.digest] = std::move(*recipe);
}

Recipe RecipeStore::learn(const Call& call, const TestProject& project, const Request& request) {
  const fs::path recorded = exchange_ / "record.sh.commands";
  fs::remove(recorded);
  const Request report =
      run_in_cmake_(as_caller_code(learning_code(call, project, request, exchange_ / "record.cmake")),
                    {"_buildprobe_output", "_buildprobe_built"});
  const std::string commands = report.is_on("_buildprobe_built") ? read_file(recorded).value_or("") : "";
  return make_recipe(project, request, commands, report["_buildprobe_output"], recorder_command(exchange_),
                     build_folder_);
}

} // namespace buildprobe::cmake
