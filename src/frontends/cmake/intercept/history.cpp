#include "frontends/cmake/intercept/history.hpp"

#include "base/hash.hpp"
#include "checks/staging.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

/// The one from last time, and today's. A project that keeps changing its toolchain would have all built many times.
constexpr std::size_t most_recipes_per_setting = 2;

std::string last_recipe_slot(const Request& request, Language language, const std::string& setting) {
  Hasher slot;
  slot.add("last cmake recipe").add(setting).add(request["CMAKE_" + cmake_name(language) + "_COMPILER"]);
  for (const auto* name : {"CMAKE_VERSION", "CMAKE_GENERATOR", "CMAKE_TOOLCHAIN_FILE", "CMAKE_SYSROOT"})
    slot.add(request[name]);
  return slot.digest();
}

void add_missing(std::vector<TestProject>& checks, const std::vector<TestProject>& more) {
  for (const auto& project : more)
    if (std::find(checks.begin(), checks.end(), project) == checks.end())
      checks.push_back(project);
}

} // namespace

History::History(Cache& cache, Folders folders, fs::path stage, std::vector<TestProject> listed)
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
Words History::list_slots() const {
  Words slots;
  for (const auto& name : {folders_.source, read_file(to_path(folders_.source) / "CMakeLists.txt").value_or("")})
    slots.push_back(Hasher().add("cmake checks").add(BUILDPROBE_VERSION).add(name).digest());
  return slots;
}

std::vector<Check> History::checks_with(const std::map<std::string, Recipe>& recipes,
                                        const WorkingContext& context) const {
  std::vector<Check> checks;
  // A folder that was configured before has most of its answers in CMake's own cache.
  if (reconfiguring_)
    return checks;
  for (const auto& project : earlier_) {
    const auto recipe = recipes.find(project.setting);
    if (recipe == recipes.end() || !user_inputs_.contains(project.language))
      continue;
    try {
      Check check =
          make_check(recipe->second, localised(project, user_inputs_.at(project.language)), folders_, context);
      if (!check.movable_folder.empty() && !project.generated.empty())
        move_to_stage(check, project.generated, stage_);
      checks.push_back(std::move(check));
    } catch (const std::runtime_error&) {
      continue;
    }
  }
  return checks;
}

void History::start_for_new_compilers(const Request& request, const WorkingContext& context, Prefetcher& prefetcher) {
  for (const auto language : intercepted_languages) {
    const auto name = cmake_name(language);
    if (user_inputs_.contains(language) || request["CMAKE_" + name + "_COMPILER_ID"].empty())
      continue;
    auto& user = user_inputs_[language] = {folders_};
    try {
      user.flags = split_flags(request["initial_" + name]);
      user.link_flags = split_flags(request["initial_link"]);
    } catch (const NotUnderstood&) {
      continue;
    }
    std::map<std::string, Recipe> recipes;
    for (const auto& project : earlier_) {
      if (project.language != language || !started_.try_emplace(project.setting).second)
        continue;
      const auto stored = cache_.load(last_recipe_slot(request, language, project.setting), {});
      if (const auto recipe = decode_recipe(stored.value_or(""))) {
        const Recipe& local = recipes[project.setting] = respelt(*recipe, folders_, &Folders::local);
        started_[project.setting].push_back(local.commands);
      }
    }
    prefetcher.expect(checks_with(recipes, context));
  }
}

void History::start_for_recipe(const Request& request, const TestProject& project, const Recipe& recipe,
                               const WorkingContext& context, Prefetcher& prefetcher) {
  auto& tried = started_[project.setting];
  const bool first = seen_settings_.insert(project.setting).second;
  if (tried.size() >= most_recipes_per_setting || std::find(tried.begin(), tried.end(), recipe.commands) != tried.end())
    return;
  tried.push_back(recipe.commands);
  if (first)
    cache_.store(last_recipe_slot(request, project.language, project.setting), {},
                 encode_recipe(respelt(recipe, folders_, &Folders::portable)));
  prefetcher.expect(checks_with({{project.setting, recipe}}, context));
}

void History::start_over() { started_.clear(); }

std::optional<TestProject> History::to_remember(TestProject project, const Check& check, Invoker& invoker) const {
  if (!user_inputs_.contains(project.language))
    return std::nullopt;
  if (!check.movable_folder.empty()) {
    auto generated = generated_files_of(invoker, check);
    if (!generated)
      return std::nullopt;
    project.generated = std::move(*generated);
  } else if (folders_.builds_apart() && project.path.starts_with(folders_.build + "/")) {
    return std::nullopt; // Its source is not there yet when checks are prepared.
  }
  const auto& user = user_inputs_.at(project.language);
  return generalised(std::move(project), user);
}

void History::note_asked(const TestProject& remembered) { add_missing(asked_, {remembered}); }

std::vector<TestProject> History::save(bool complete) {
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
