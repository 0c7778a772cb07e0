#include "frontends/cmake/intercept/recipe_key.hpp"

#include "base/hash.hpp"
#include "base/quote.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

/// A newer CMake may forward variables that are not listed here, so its recipes are learnt afresh in each configure.
constexpr std::string_view first_unknown_version = "4.5";

/// Those that try_compile reads or forwards to its test project, in any version from 3.25 on.
const Words& recipe_variables() {
  static const Words names = [] {
    Words all = split_words(
        "VERSION ROOT COMMAND GENERATOR MAKE_PROGRAM TOOLCHAIN_FILE SYSTEM_NAME APPLE_ARCH_SYSROOTS ENABLE_EXPORTS "
        "EXECUTABLE_ENABLE_EXPORTS SHARED_LIBRARY_ENABLE_EXPORTS LINKER_TYPE LINK_SEARCH_END_STATIC "
        "LINK_SEARCH_START_STATIC OSX_ARCHITECTURES OSX_DEPLOYMENT_TARGET OSX_SYSROOT POSITION_INDEPENDENT_CODE "
        "SYSROOT SYSROOT_COMPILE SYSROOT_LINK TRY_COMPILE_CONFIGURATION TRY_COMPILE_NO_PLATFORM_VARIABLES "
        "TRY_COMPILE_OSX_ARCHITECTURES TRY_COMPILE_TARGET_TYPE USER_MAKE_RULES_OVERRIDE USER_MAKE_RULES_OVERRIDE_C "
        "USER_MAKE_RULES_OVERRIDE_CXX CXX_SCAN_FOR_MODULES CXX_MODULE_STD CXX_STDLIB_MODULES_JSON "
        "EXPERIMENTAL_CXX_IMPORT_STD");
    for (const auto& suffix :
         split_words("COMPILER COMPILER_ID SIMULATE_ID COMPILER_TARGET COMPILER_EXTERNAL_TOOLCHAIN STANDARD "
                     "STANDARD_REQUIRED EXTENSIONS LINK_FLAGS LINK_PIE_SUPPORTED LINK_NO_PIE_SUPPORTED"))
      append(all, {"C_" + suffix, "CXX_" + suffix});
    for (auto& name : all)
      name.insert(0, "CMAKE_");
    return all;
  }();
  return names;
}

/// Whether the test project runs CMake code of the user's, which may read anything.
bool runs_foreign_code(const Call& call, const Request& request) {
  for (const auto* name : {"CMAKE_TOOLCHAIN_FILE", "CMAKE_USER_MAKE_RULES_OVERRIDE", "CMAKE_USER_MAKE_RULES_OVERRIDE_C",
                           "CMAKE_USER_MAKE_RULES_OVERRIDE_CXX", "forwarded"})
    if (!request[name].empty())
      return true;
  for (const auto folder : split(request["CMAKE_MODULE_PATH"], ';'))
    for (const auto* overrides : {"/Platform", "/Compiler", "/Linker"})
      if (!folder.empty() && file_state(std::string(folder) + overrides).kind != FileState::Kind::absent)
        return true;
  return std::any_of(call.cache_entries.begin(), call.cache_entries.end(),
                     [](const auto& entry) { return entry.first.starts_with("CMAKE_"); });
}

/// CMake looks at the libraries and folders that it is given, to choose their spelling and the run-time path.
void add_named_files(Hasher& key, const std::string& text, const std::string& movable_folder) {
  for (auto start = text.find('/'); start != std::string::npos;) {
    const auto end = text.find_first_of(";\n>", start);
    const auto path = text.substr(start, end - start);
    const auto state = file_state(path);
    std::error_code ignored;
    const bool moves = state.kind == FileState::Kind::folder && !movable_folder.empty() &&
                       (path + "/").starts_with(movable_folder + "/") && !fs::is_symlink(to_path(path), ignored);
    key.add(moves ? "folder" : std::to_string(state.inode));
    if (state.kind == FileState::Kind::file)
      key.add(std::to_string(state.changed_ns));
    start = text.find('/', end);
  }
}

std::string other_languages_prefix(const TestProject& project) {
  return project.language == Language::c ? "CMAKE_CXX_" : "CMAKE_C_";
}

/// The -D options that may bear on the recipe and that nothing has read yet. Their reported values are not certain, and
/// only CMake's own try_compile can tell whether the call is a use of them.
Words unread_options(const TestProject& project, const Request& request) {
  Words names;
  for (const std::string_view name : split(request["unused"], ';'))
    if (!name.empty() && !name.starts_with(other_languages_prefix(project)) && name != "CMAKE_CROSSCOMPILING_EMULATOR")
      names.emplace_back(name);
  return names;
}

/// All but the call's arguments that its test project is made from.
Words recipe_context(const Call& call, const TestProject& project, const Request& request, bool foreign) {
  // try_run links a program whatever kind of target the project asked for.
  const bool overrides_target_type = call.runs() && !request["CMAKE_TRY_COMPILE_TARGET_TYPE"].empty();
  Words parts = {overrides_target_type ? "runs" : ""};
  const std::string other_language = other_languages_prefix(project);
  for (const auto& name : recipe_variables())
    if (!name.starts_with(other_language))
      parts.push_back(request[name]);
  for (const auto* name : {"policies", "targets", "forwarded", "CMAKE_C_USING_LINKER", "CMAKE_CXX_USING_LINKER"})
    parts.push_back(request[name]);
  if (foreign || !request["CMAKE_TRY_COMPILE_CONFIGURATION"].empty() || request["CMAKE_SYSTEM_NAME"] == "Windows" ||
      contains(request["CMAKE_GENERATOR"], "Multi"))
    parts.push_back(request["configuration_flags"]);
  if (foreign)
    parts.push_back(request["CMAKE_MODULE_PATH"]);
  for (const auto& name : {"CMake" + cmake_name(project.language) + "Compiler.cmake", std::string("CMakeSystem.cmake")})
    parts.push_back(read_file(to_path(request["CMAKE_PLATFORM_INFO_DIR"]) / name).value_or(""));
  return parts;
}

} // namespace

Words reported_variables() {
  return concat(recipe_variables(),
                split_words("CMAKE_C_FLAGS CMAKE_CXX_FLAGS CMAKE_EXE_LINKER_FLAGS CMAKE_MODULE_PATH "
                            "CMAKE_PLATFORM_INFO_DIR CMAKE_CROSSCOMPILING CMAKE_CROSSCOMPILING_EMULATOR _var _lang_src "
                            "_FAIL_REGEX _OUTPUT_VARIABLE CHECK_COMPILER_FLAG_OUTPUT_VARIABLE"));
}

Words reported_policies() {
  return split_words("CMP0056 CMP0065 CMP0066 CMP0067 CMP0083 CMP0104 CMP0126 CMP0128 CMP0137 CMP0155 CMP0181 CMP0210 "
                     "CMP0214");
}

Words watched_environment() {
  Words names = concat({"PATH", "LDFLAGS"}, tool_variables());
  for (const Language language : intercepted_languages)
    for (const char* tool : {"_COMPILER_LAUNCHER", "_LINKER_LAUNCHER"})
      names.push_back("CMAKE_" + cmake_name(language) + tool);
  return names;
}

const Words& locale_environment() {
  static const Words names = {"LC_ALL", "LC_MESSAGES", "LC_CTYPE", "LANG", "LANGUAGE"};
  return names;
}

RecipeKey recipe_key(const Call& call, const TestProject& project, const Request& request, const Words& environment,
                     const std::string& build_folder) {
  auto arguments = concat(fixed_arguments(call, project.libraries.size()), fixed_cache_entries(call));
  const auto& targets = request["targets"];
  const bool foreign = runs_foreign_code(call, request);
  const auto context = concat(environment, recipe_context(call, project, request, foreign));
  const auto named = join(arguments, ";");
  const bool movable = !foreign && contains(named, build_folder) && quote_shell(build_folder) == build_folder &&
                       !contains(named + build_folder, "%") &&
                       !contains_any(join(context, "\n"), {build_folder, "%source%", "%build%"});

  Hasher key;
  const std::string movable_folder = movable ? build_folder : "";
  add_named_files(key, join({request["CMAKE_COMMAND"], named, targets}, ";"), movable_folder);
  if (movable) {
    key.add("movable");
    for (auto& argument : arguments)
      argument = Folders{"", build_folder}.portable(argument);
  }
  key.add(BUILDPROBE_VERSION).add(cmake_name(project.language)).add_all(arguments).add_all(context);
  const Words unread = unread_options(project, request);
  key.add_all(unread);

  // An expression can read any property of any target, and not all of them were sent.
  if (contains_any(targets, {"$<TARGET_", "$<GENEX_EVAL"}))
    return {key.digest(), RecipeKey::Life::one_call};
  const bool unknown_cmake = compare_versions(request["CMAKE_VERSION"], first_unknown_version) >= 0;
  const auto life =
      foreign || unknown_cmake || !unread.empty() ? RecipeKey::Life::one_configure : RecipeKey::Life::lasting;
  return {key.digest(), life, movable};
}

} // namespace buildprobe::cmake
