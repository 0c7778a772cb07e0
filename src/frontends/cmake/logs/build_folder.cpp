#include "frontends/cmake/logs/build_folder.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/format.hpp"
#include "frontends/cmake/build_system.hpp"
#include "frontends/cmake/check_kinds.hpp"
#include "frontends/cmake/logs/reconstruct.hpp"
#include "frontends/cmake/logs/unlogged.hpp"
#include "frontends/log_file.hpp"
#include "frontends/logged_command.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/request.hpp"

#include <algorithm>
#include <set>

namespace buildprobe::cmake {
namespace {

std::string cached_value(const CMakeCacheFile& cache, const std::string& name) {
  const auto found = cache.find(name);
  return found == cache.end() ? "" : found->second.value;
}

CMakeCacheFile read_cache_file(const std::string& folder) {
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
      to_path(format_text("{}/CMakeFiles/{}/CMake{}Compiler.cmake", context.folder, version, language));
  for (const ListfileCall& call : parse_listfile(read_file(description).value_or("")))
    if (call.name == "set" && call.arguments.size() == 2 && values.contains(call.arguments[0].text))
      values[call.arguments[0].text] = call.arguments[1].text;
  if (!CacheVariable{values[name]}.is_true())
    return {};
  return concat({values[name]}, split_words(values[name + "_ARG1"], {path_text(description)}));
}

ToolchainRequest configured_toolchain(const ConfigureContext& context, const std::string& version) {
  const auto flags = [&](const std::string& name) {
    return split_words(cached_value(context.cache, name), {context.folder + "/CMakeCache.txt"});
  };
  ToolchainRequest request{.ldflags = flags("CMAKE_EXE_LINKER_FLAGS")};
  for (const LanguageInfo& row : languages())
    if (is_c_or_cxx(row.language)) {
      request.*row.command = compiler_command(context, version, row.cmake_name);
      request.*row.flags = flags(format_text("CMAKE_{}_FLAGS", row.cmake_name));
    }
  if (request.cc.empty() && request.cxx.empty())
    throw InputError({context.folder}, "CMake found no C or C++ compiler for this folder, so it ran no checks");
  return request;
}

/// Of two entries for one variable the later counts, so the journal goes last unless a plain configure has followed it.
std::vector<LogEntry> read_logs(const std::string& folder, const std::string& version, Words& gaps) {
  const bool has_yaml = compare_versions(version, "3.26") >= 0;
  const std::string journal = folder + journal_in_folder;
  bool is_journal_latest = true;
  std::vector<LogEntry> entries;
  for (const std::string& name :
       has_yaml ? Words{"CMakeConfigureLog.yaml"} : Words{"CMakeError.log", "CMakeOutput.log"}) {
    const std::string path = format_text("{}/CMakeFiles/{}", folder, name);
    const std::string text = read_log_file(path, gaps);
    const std::vector<LogEntry> more = has_yaml ? parse_yaml_log(text) : parse_text_log(text);
    entries.insert(entries.end(), more.begin(), more.end());
    is_journal_latest = is_journal_latest && file_state(path).modified_ns <= file_state(journal).modified_ns;
  }
  const std::vector<LogEntry> journalled = parse_yaml_log(read_log_file(journal, gaps));
  entries.insert(is_journal_latest ? entries.end() : entries.begin(), journalled.begin(), journalled.end());
  return entries;
}

/// The text logs name a subject, and the cache describes each variable by its subject. Returns false for an entry that
/// a later configure has overruled.
bool name_by_cache(LogEntry& entry, const LoggedCommands& commands, const CMakeCacheFile& cache,
                   std::set<std::string>& taken) {
  if (entry.kind == CheckKind::type_size)
    entry.variable = "HAVE_" + path_text(to_path(commands.source_path).stem());
  if (!entry.variable.empty()) {
    const auto cached = cache.find(entry.variable);
    return !entry.answer || cached == cache.end() || cached->second.is_true() == *entry.answer;
  }
  const std::map<CheckKind, Words> helps{
      {CheckKind::header, {"Have include " + entry.subject, "Have includes " + entry.subject}},
      {CheckKind::function, {"Have function " + entry.subject}},
      {CheckKind::symbol, {"Have symbol " + entry.subject}},
      {CheckKind::library, {"Have library " + entry.library}}};
  if (!helps.contains(entry.kind))
    return false;
  Words names;
  for (const auto& [name, cached] : cache)
    if (has_word(helps.at(entry.kind), cached.help) && cached.is_true() == entry.answer)
      names.push_back(name);
  taken.insert(names.begin(), names.end());
  const auto is_other = [&](const std::string& name) { return !contains(to_lower(name), to_lower(entry.subject)); };
  if (!std::all_of(names.begin(), names.end(), is_other))
    std::erase_if(names, is_other);
  entry.variable = join(names, " or ");
  return !names.empty();
}

/// CMake adds these to every command from variables of its own, such as CMAKE_SYSROOT.
void add_toolchain_flags(Language language, const Words& flags, ToolchainRequest& request) {
  append_new_flags(request.*info_of(language).flags, toolchain_flags(flags));
}

/// For a log without commands.
void add_configured_toolchain_flags(ConfigureContext& context, CommandRunner& runner) {
  const std::string file = cached_value(context.cache, "CMAKE_TOOLCHAIN_FILE");
  ToolchainRequest from_file;
  if (file_state(file).kind == FileState::Kind::file)
    from_file = make_request({.cflags = "", .cxxflags = "", .toolchain_files = {file}}, runner);
  for (const LanguageInfo& row : languages()) {
    if (!is_c_or_cxx(row.language))
      continue;
    const std::pair<std::string, std::string> options[] = {
        {"CMAKE_SYSROOT", "--sysroot="},
        {"CMAKE_OSX_SYSROOT", "-isysroot"},
        {format_text("CMAKE_{}_COMPILER_TARGET", row.cmake_name), "--target="}};
    Words flags = concat(from_file.*row.command, from_file.*row.flags);
    for (const auto& [name, option] : options)
      if (const std::string value = cached_value(context.cache, name); !value.empty())
        flags.push_back(option + value);
    add_toolchain_flags(row.language, flags, context.request);
  }
}

bool is_unlogged_check(const std::string& name, const CacheVariable& cached, const std::set<std::string>& known) {
  const bool belongs_to_run = name.ends_with("_COMPILED") && known.contains(name.substr(0, name.rfind('_')));
  return !known.contains(name) && !belongs_to_run &&
         (cached.help == "Test " + name || cached.help == "Result of TRY_COMPILE" ||
          starts_with_any(cached.help, {"Have include", "Have function ", "Have symbol ", "Have library ",
                                        "Have variable ", "Have correct prototype"}));
}

/// Of a check's build, what the compiler and the linker printed.
std::string without_commands(std::string_view output) {
  std::string messages;
  for (const std::string_view line : split_lines(output))
    if (const bool is_builds_own = contains(line, "cmTC_") || starts_with_any(line, {"Change Dir: ", "ninja: "}) ||
                                   contains_any(line, {"ing directory '", ": *** "});
        !is_builds_own || contains(line, "undefined "))
      messages.append(line).append("\n");
  return messages;
}

void add_answers(const CMakeCacheFile& cache, BuildFolder& folder) {
  constexpr std::string_view size_check = "HAVE_";
  for (const JournalEntry& entry : folder.journal.entries) {
    const std::string& name = entry.check.name;
    bool passed = entry.passed;
    if (!entry.known() && !cache.contains(name))
      continue;
    if (!entry.known())
      passed = cache.at(name).is_true();
    RecordedAnswer answer{.name = name, .value = passed ? "yes" : "no"};
    const auto size = name.starts_with(size_check) ? cache.find(name.substr(size_check.size())) : cache.end();
    if (passed && size != cache.end() && size->second.help.starts_with("CHECK_TYPE_SIZE"))
      answer.value = "size " + size->second.value;
    if (!passed)
      answer.reason = reason_of_failure(entry);
    folder.answers.push_back(std::move(answer));
  }
}

} // namespace

BuildFolder read_build_folder(const std::string& path, CommandRunner& runner) {
  CMakeCacheFile cache = read_cache_file(path);
  const std::string sources = cached_value(cache, "CMAKE_HOME_DIRECTORY");
  const std::string version =
      join({cached_value(cache, "CMAKE_CACHE_MAJOR_VERSION"), cached_value(cache, "CMAKE_CACHE_MINOR_VERSION"),
            cached_value(cache, "CMAKE_CACHE_PATCH_VERSION")},
           ".");
  ConfigureContext context{.folder = path, .cache = std::move(cache), .calls = CallReader(sources)};
  context.request = configured_toolchain(context, version);
  std::map<Language, Words> compilers;
  for (const LanguageInfo& row : languages())
    compilers[row.language] = context.request.*row.command;

  if (compare_versions(version, "3.26") < 0 && contains(cached_value(context.cache, "CMAKE_GENERATOR"), "Ninja"))
    add_configured_toolchain_flags(context, runner);

  Words gaps;
  std::set<std::string> known;
  // A folder that was configured again logs a check again, and the last entry counts.
  std::map<std::string, std::optional<JournalEntry>> latest;
  std::map<std::string, std::string> tools_messages;
  std::vector<LogEntry> log = read_logs(path, version, gaps);
  // CMake's own tests show the flags that it adds to every command, so they are read first.
  std::stable_partition(log.begin(), log.end(),
                        [](const LogEntry& entry) { return entry.kind == CheckKind::toolchain; });
  for (LogEntry& logged : log) {
    const std::optional<LoggedCommands> commands = find_commands(logged.output, compilers);
    if (logged.kind == CheckKind::toolchain) {
      known.insert(logged.variable);
      if (commands && commands->shows_compile)
        add_toolchain_flags(commands->check.compiler.language, commands->check.compile.flags, context.request);
      continue;
    }
    const bool is_current =
        commands ? name_by_cache(logged, *commands, context.cache, known) : !logged.variable.empty();
    if (!is_current)
      continue;
    known.insert(logged.variable);
    tools_messages[logged.variable] = without_commands(logged.output);
    latest[logged.variable] = commands ? reconstruct(logged, *commands, context) : std::nullopt;
  }

  BuildFolder folder{&build_system(), version, context.request};
  for (auto& [variable, entry] : latest) {
    if (entry)
      folder.journal.entries.push_back(std::move(*entry));
    else
      folder.journal.add_unknown(variable, "its log leaves out something that decides the answer");
    folder.journal.entries.back().answer.compile_messages = tools_messages[variable];
  }
  for (const auto& [name, cached] : context.cache)
    if (is_unlogged_check(name, cached, known))
      folder.journal.add_unknown(name, "it is in no log");
  folder.gaps = gaps;
  for (const LanguageInfo& row : languages())
    if (!is_c_or_cxx(row.language) && context.cache.contains(format_text("CMAKE_{}_FLAGS_RELEASE", row.cmake_name)))
      folder.gaps.push_back(format_text("The project also uses {0}, and checks in {0} were not examined", row.title));
  add_answers(context.cache, folder);

  const ProjectWalk project = walk_project(sources, context.cache);
  append(folder.gaps, project.gaps);
  folder.project_flags = project.flags;
  add_places(project, folder.journal);
  add_skipped_checks(project, folder.journal);
  // Every generator writes this file, and only after a configure without errors.
  if (file_state(path + "/CMakeFiles/TargetDirectories.txt").kind == FileState::Kind::absent)
    folder.stop = find_stop(project, context.cache, folder.journal);
  return folder;
}

} // namespace buildprobe::cmake
