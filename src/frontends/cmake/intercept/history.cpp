#include "frontends/cmake/intercept/history.hpp"

#include "base/hash.hpp"
#include "checks/staging.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

constexpr std::size_t most_recipes_per_setting = 2;

std::string last_recipe_slot(const Request& request, Language language, const std::string& setting) {
  Hasher slot;
  slot.add("last cmake recipe").add(setting).add(request["CMAKE_" + language_name(language) + "_COMPILER"]);
  for (const auto* name : {"CMAKE_VERSION", "CMAKE_GENERATOR", "CMAKE_TOOLCHAIN_FILE", "CMAKE_SYSROOT"})
    slot.add(request[name]);
  return slot.digest();
}

void add_missing(std::vector<Check>& checks, const std::vector<Check>& more) {
  for (const auto& check : more)
    if (std::find(checks.begin(), checks.end(), check) == checks.end())
      checks.push_back(check);
}

} // namespace

Memory::Memory(Cache& cache, Folders folders, fs::path stage, std::vector<Check> listed)
    : cache_(cache), folders_(std::move(folders)), stage_(std::move(stage)),
      reconfiguring_(file_state(folders_.build + "/CMakeCache.txt").kind == FileState::Kind::file),
      earlier_(std::move(listed)) {
  for (const auto& slot : list_slots())
    if (const auto text = cache_.load(slot, {})) {
      add_missing(earlier_, parse_check_list(*text, "the cache"));
      break;
    }
}

/// A project is known by its folder, or else by its top-level file, which finds another checkout.
Words Memory::list_slots() const {
  Words slots;
  for (const auto& name : {folders_.source, read_file(to_path(folders_.source) / "CMakeLists.txt").value_or("")})
    slots.push_back(Hasher().add("cmake checks").add(BUILDPROBE_VERSION).add(name).digest());
  return slots;
}

std::vector<Build> Memory::builds_with(const std::map<std::string, Recipe>& recipes) const {
  std::vector<Build> builds;
  // A folder that was configured before has most of its answers in CMake's own cache.
  if (reconfiguring_)
    return builds;
  for (const auto& check : earlier_) {
    const auto recipe = recipes.find(check.setting);
    if (recipe == recipes.end() || !surroundings_.contains(check.language))
      continue;
    try {
      auto build = make_build(recipe->second, localised(check, surroundings_.at(check.language)));
      mark_if_movable(build, check, folders_);
      if (!build.movable_folder.empty() && !check.generated.empty())
        move_to_stage(build, check.generated, stage_);
      builds.push_back(std::move(build));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return builds;
}

void Memory::meet_compilers(const Request& request, Solver& solver) {
  for (const auto language : {Language::c, Language::cxx}) {
    const auto name = language_name(language);
    if (surroundings_.contains(language) || request["CMAKE_" + name + "_COMPILER_ID"].empty())
      continue;
    auto& surroundings = surroundings_[language] = {folders_};
    try {
      surroundings.flags = split_flags(request["initial_" + name]);
      surroundings.link_flags = split_flags(request["initial_link"]);
    } catch (const NotUnderstood&) {
      continue;
    }
    std::map<std::string, Recipe> recipes;
    for (const auto& check : earlier_)
      if (check.language == language && started_.try_emplace(check.setting).second)
        if (auto recipe = decode_recipe(
                folders_.local(cache_.load(last_recipe_slot(request, language, check.setting), {}).value_or("")))) {
          started_[check.setting].push_back(recipe->commands);
          recipes.emplace(check.setting, std::move(*recipe));
        }
    solver.expect(builds_with(recipes));
  }
}

void Memory::meet_recipe(const Request& request, const Check& check, const Recipe& recipe, Solver& solver) {
  auto& tried = started_[check.setting];
  const bool first = met_settings_.insert(check.setting).second;
  if (tried.size() >= most_recipes_per_setting || std::find(tried.begin(), tried.end(), recipe.commands) != tried.end())
    return;
  tried.push_back(recipe.commands);
  if (first)
    cache_.store(last_recipe_slot(request, check.language, check.setting), {},
                 folders_.portable(encode_recipe(recipe)));
  solver.expect(builds_with({{check.setting, recipe}}));
}

void Memory::start_over() { started_.clear(); }

std::optional<Check> Memory::to_remember(Check check, const Build& build, Invoker& invoker) const {
  if (!surroundings_.contains(check.language))
    return std::nullopt;
  if (!build.movable_folder.empty()) {
    auto generated = generated_files_of(invoker, build);
    if (!generated)
      return std::nullopt;
    check.generated = std::move(*generated);
  } else if (folders_.builds_apart() && check.path.starts_with(folders_.build + "/")) {
    return std::nullopt; // Its source is not there yet when checks are prepared.
  }
  const auto& surroundings = surroundings_.at(check.language);
  return generalised(std::move(check), surroundings);
}

void Memory::note_asked(const Check& remembered) { add_missing(asked_, {remembered}); }

std::vector<Check> Memory::save(bool complete) {
  auto checks = asked_;
  if (reconfiguring_ || !complete) {
    checks = earlier_;
    add_missing(checks, asked_);
  }
  if (checks != earlier_)
    for (const auto& slot : list_slots())
      cache_.store(slot, {}, format_check_list(checks));
  return checks;
}

} // namespace buildprobe::cmake
