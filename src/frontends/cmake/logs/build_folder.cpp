#include "frontends/cmake/logs/build_folder.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "frontends/cmake/logs/reconstruct.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/request.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

std::string cached_value(const CMakeCacheFile& cache, const std::string& name) {
  const auto found = cache.find(name);
  return found == cache.end() ? "" : found->second.value;
}

CMakeCacheFile read_cache_file(const std::string& folder) {
  const FileState::Kind kind = file_state(folder).kind;
  if (kind != FileState::Kind::folder)
    throw InputError({folder},
                     kind == FileState::Kind::absent ? "no such folder" : "this is a file, not a build folder");
  if (file_state(folder + "/CMakeCache.txt").kind != FileState::Kind::file)
    throw InputError({folder}, "this is not a CMake build folder: it has no CMakeCache.txt");
  CMakeCacheFile cache = parse_cmake_cache(read_text_file(to_path(folder + "/CMakeCache.txt")));
  if (!cache.contains("CMAKE_CACHE_MAJOR_VERSION"))
    throw InputError({folder + "/CMakeCache.txt"}, "this is not a cache that CMake wrote");
  return cache;
}

/// A compiler that a toolchain file chose is not in the cache, only in CMake's description of it.
Words compiler_command(const ConfigureContext& context, const std::string& version, const std::string& language) {
  const std::string name = "CMAKE_" + language + "_COMPILER";
  std::map<std::string, std::string> values{{name, cached_value(context.cache, name)},
                                            {name + "_ARG1", cached_value(context.cache, name + "_ARG1")}};
  const fs::path description =
      to_path(context.folder + "/CMakeFiles/" + version + "/CMake" + language + "Compiler.cmake");
  for (const ListfileCall& call : parse_listfile(read_file(description).value_or("")))
    if (call.name == "set" && call.arguments.size() == 2 && values.contains(call.arguments[0].text))
      values[call.arguments[0].text] = call.arguments[1].text;
  if (!CacheVariable{values[name]}.is_true())
    return {};
  return concat({values[name]}, split_words(values[name + "_ARG1"], {path_text(description)}));
}

ToolchainRequest configured_toolchain(const ConfigureContext& context, const std::string& version) {
  const auto flags = [&](const char* name) {
    return split_words(cached_value(context.cache, name), {context.folder + "/CMakeCache.txt"});
  };
  ToolchainRequest request{.cc = compiler_command(context, version, "C"),
                           .cxx = compiler_command(context, version, "CXX"),
                           .cflags = flags("CMAKE_C_FLAGS"),
                           .cxxflags = flags("CMAKE_CXX_FLAGS"),
                           .ldflags = flags("CMAKE_EXE_LINKER_FLAGS")};
  if (request.cc.empty() && request.cxx.empty())
    throw InputError({context.folder}, "CMake found no C or C++ compiler for this folder, so it ran no checks");
  return request;
}

std::vector<LoggedCheck> read_logs(const std::string& folder, const std::string& version) {
  const auto text = [&](const char* name) { return read_file(to_path(folder + "/CMakeFiles/" + name)).value_or(""); };
  if (compare_versions(version, "3.26") >= 0)
    return parse_yaml_log(text("CMakeConfigureLog.yaml"));
  std::vector<LoggedCheck> checks = parse_text_log(text("CMakeError.log"));
  for (LoggedCheck& check : parse_text_log(text("CMakeOutput.log")))
    checks.push_back(std::move(check));
  return checks;
}

/// The text logs name a subject, and the cache describes each variable by its subject. Returns false for an entry that
/// a later configure has overruled.
bool name_by_cache(LoggedCheck& check, const LoggedCommands& commands, const CMakeCacheFile& cache,
                   std::set<std::string>& taken) {
  if (check.kind == CheckKind::type_size)
    check.variable = "HAVE_" + path_text(to_path(commands.source_path).stem());
  if (!check.variable.empty()) {
    const auto cached = cache.find(check.variable);
    return !check.answer || cached == cache.end() || cached->second.is_true() == *check.answer;
  }
  const std::map<CheckKind, Words> helps{
      {CheckKind::header, {"Have include " + check.subject, "Have includes " + check.subject}},
      {CheckKind::function, {"Have function " + check.subject}},
      {CheckKind::symbol, {"Have symbol " + check.subject}},
      {CheckKind::library, {"Have library " + check.library}}};
  if (!helps.contains(check.kind))
    return false;
  Words names;
  for (const auto& [name, cached] : cache)
    if (has_word(helps.at(check.kind), cached.help) && cached.is_true() == check.answer)
      names.push_back(name);
  taken.insert(names.begin(), names.end());
  const auto is_other = [&](const std::string& name) { return !contains(to_lower(name), to_lower(check.subject)); };
  if (!std::all_of(names.begin(), names.end(), is_other))
    std::erase_if(names, is_other);
  check.variable = join(names, " or ");
  return !names.empty();
}

/// CMake adds these to every command from variables of its own, such as CMAKE_SYSROOT.
void add_toolchain_flags(Language language, const Words& flags, ToolchainRequest& request) {
  append_new_flags(
      language == Language::c ? request.cflags : request.cxxflags,
      filter_flags(flags, [](const Words& group) { return role_of(group) == FlagRole::selects_toolchain; }));
}

/// For a log without commands.
void add_configured_toolchain_flags(ConfigureContext& context, CommandRunner& runner) {
  const std::string file = cached_value(context.cache, "CMAKE_TOOLCHAIN_FILE");
  ToolchainRequest from_file;
  if (file_state(file).kind == FileState::Kind::file)
    from_file = make_request({.cflags = "", .cxxflags = "", .toolchain_files = {file}}, runner);
  for (const Language language : {Language::c, Language::cxx}) {
    const bool is_c = language == Language::c;
    Words flags = is_c ? concat(from_file.cc, from_file.cflags) : concat(from_file.cxx, from_file.cxxflags);
    for (const auto& [name, option] :
         {std::pair{"CMAKE_SYSROOT", "--sysroot="}, std::pair{"CMAKE_OSX_SYSROOT", "-isysroot"},
          std::pair{is_c ? "CMAKE_C_COMPILER_TARGET" : "CMAKE_CXX_COMPILER_TARGET", "--target="}})
      if (const std::string value = cached_value(context.cache, name); !value.empty())
        flags.push_back(option + value);
    add_toolchain_flags(language, flags, context.request);
  }
}

bool is_unlogged_check(const std::string& name, const CacheVariable& cached, const std::set<std::string>& known) {
  const bool belongs_to_run = name.ends_with("_COMPILED") && known.contains(name.substr(0, name.rfind('_')));
  return !known.contains(name) && !belongs_to_run &&
         (cached.help == "Test " + name || cached.help == "Result of TRY_COMPILE" ||
          starts_with_any(cached.help, {"Have include", "Have function ", "Have symbol ", "Have library ",
                                        "Have variable ", "Have correct prototype"}));
}

} // namespace

BuildFolder read_build_folder(const std::string& path, CommandRunner& runner) {
  CMakeCacheFile cache = read_cache_file(path);
  const std::string sources = cached_value(cache, "CMAKE_HOME_DIRECTORY");
  const std::string version = cached_value(cache, "CMAKE_CACHE_MAJOR_VERSION") + "." +
                              cached_value(cache, "CMAKE_CACHE_MINOR_VERSION") + "." +
                              cached_value(cache, "CMAKE_CACHE_PATCH_VERSION");
  ConfigureContext context{.folder = path, .cache = std::move(cache), .calls = CallReader(sources)};
  context.request = configured_toolchain(context, version);
  const std::map<Language, Words> compilers{{Language::c, context.request.cc}, {Language::cxx, context.request.cxx}};

  if (compare_versions(version, "3.26") < 0 && contains(cached_value(context.cache, "CMAKE_GENERATOR"), "Ninja"))
    add_configured_toolchain_flags(context, runner);

  BuildFolder folder{.cmake_version = version};
  std::set<std::string> known;
  // A folder that was configured again logs a check again, and the last entry counts.
  std::map<std::string, std::optional<RecordedCheck>> latest;
  std::vector<LoggedCheck> log = read_logs(path, version);
  std::stable_partition(log.begin(), log.end(),
                        [](const LoggedCheck& entry) { return entry.kind == CheckKind::own_compiler; });
  for (LoggedCheck& logged : log) {
    const std::optional<LoggedCommands> commands = find_commands(logged.output, compilers);
    if (logged.kind == CheckKind::own_compiler) {
      known.insert(logged.variable);
      if (commands && commands->shows_compile)
        add_toolchain_flags(commands->language, commands->compile_flags, context.request);
    } else if (commands ? name_by_cache(logged, *commands, context.cache, known) : !logged.variable.empty()) {
      known.insert(logged.variable);
      latest[logged.variable] = commands ? reconstruct(logged, *commands, context) : std::nullopt;
    }
  }
  for (auto& [variable, check] : latest) {
    if (check)
      folder.checks.push_back(std::move(*check));
    else
      folder.unreconstructed.push_back(variable);
  }
  for (const auto& [name, cached] : context.cache)
    if (is_unlogged_check(name, cached, known))
      folder.unreconstructed.push_back(name);
  folder.request = context.request;
  return folder;
}

} // namespace buildprobe
