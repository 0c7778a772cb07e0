#include "frontends/cmake/intercept/test_project.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "model/language.hpp"
#include "toolchain/compilers.hpp"

#include <algorithm>
#include <set>

namespace buildprobe::cmake {
namespace {

Language language_of_source(const std::string& name, const Request& request) {
  const auto extension = path_text(to_path(name).extension());
  if (extension != ".c" && !is_one_of(extension, {".cpp", ".cxx", ".cc"}))
    throw NotUnderstood("its source is neither C nor C++");
  const auto language = extension == ".c" ? Language::c : Language::cxx;
  const auto prefix = "CMAKE_" + cmake_name(language);
  if (compiler_id_for(request[prefix + "_COMPILER_ID"]).empty() || request[prefix + "_SIMULATE_ID"] == "MSVC")
    throw NotUnderstood("its compiler is neither GCC nor Clang");
  return language;
}

/// As add_definitions tells them apart: a definition becomes one word, and anything else is left to the shell.
void sort_definitions(const Words& arguments, TestProject& project) {
  for (const auto& argument : arguments)
    for (const auto item : split(argument, ';')) {
      if (item.find_first_of("[]\\") != std::string_view::npos || item.starts_with("/D"))
        throw NotUnderstood("of the definition '" + argument + "'");
      if (!item.starts_with("-D") || !is_identifier(item.substr(2, item.find('=') - 2)))
        append(project.options, split_flags(std::string(item)));
      else if (item.find_first_of("#$`%&|~*?{}\n\r") == std::string_view::npos)
        project.definitions.emplace_back(item);
      else
        throw NotUnderstood("of the definition '" + argument + "'");
    }
}

Words plain_libraries(const Call& call, const Request& request) {
  auto names = call.all("LINK_LIBRARIES");
  const auto is_plain = [](const std::string& name) {
    return is_identifier(name) && !is_one_of(name, {"debug", "optimized", "general"}) && to_lower(name) == name;
  };
  const bool distinct = std::set(names.begin(), names.end()).size() == names.size();
  if (!distinct || !request["targets"].empty() || !std::all_of(names.begin(), names.end(), is_plain))
    return {};
  return names;
}

/// Whether the call comes from check_source_compiles or check_source_runs, on which the flag checks are built.
bool is_source_check(const Call& call, const Request& request) {
  return call.build_output_variable() == "OUTPUT" && call.source_variable == "_source" &&
         call.source_name.starts_with("src.") && has_word(call.all("COMPILE_DEFINITIONS"), "-D" + request["_var"]);
}

/// Whether the project gave such a check an OUTPUT_VARIABLE. check_compiler_flag passes one of its own, `_output`,
/// which it hands on only if it was given one too.
bool asks_for_output(const Request& request) {
  const std::string& variable = request["_OUTPUT_VARIABLE"];
  const bool is_flag_checks_own =
      variable == "_output" && !request["_lang_src"].empty() && request["CHECK_COMPILER_FLAG_OUTPUT_VARIABLE"].empty();
  return !variable.empty() && !is_flag_checks_own;
}

bool is_type_size_check(const Call& call) {
  return call.source_variable == "src_content" && contains(call.value("COPY_FILE"), "/CheckTypeSize/");
}

/// The modules of CMake 3.25 capture the output of every check, only to log it. Each is known by its source's variable.
bool only_logs_output(const Call& call, const Request& request, bool stock_source) {
  if (compare_versions(request["CMAKE_VERSION"], "3.26") >= 0)
    return false;
  if (call.build_output_variable() == "OUTPUT")
    return stock_source || is_one_of(call.source_variable, {"_CIF_SOURCE_CONTENT", "_src_content", "_CSE_SOURCE"});
  return call.build_output_variable() == "output" && is_type_size_check(call);
}

OutputUse output_use_of(const Call& call, const Request& request, bool stock_source) {
  if (call.build_output_variable().empty())
    return OutputUse::never;
  if (!is_source_check(call, request))
    return only_logs_output(call, request, stock_source) ? OutputUse::never : OutputUse::always;
  if (asks_for_output(request))
    return OutputUse::always;
  // A FAIL_REGEX can only turn a success into a failure.
  return request["_FAIL_REGEX"].empty() ? OutputUse::never : OutputUse::on_success;
}

/// Whether a directive may name a file beside the source: any that is not plainly `#include <...>`.
bool looks_beside_itself(const std::string& code) {
  for (const std::string_view word : {"include", "import", "embed", "incbin", "dependency"})
    for (auto at = code.find(word); at != std::string::npos; at = code.find(word, at + 1)) {
      const auto next = code.find_first_not_of(" \t", at + word.size());
      if (next == std::string::npos || code[next] != '<')
        return true;
    }
  return false;
}

} // namespace

const std::string& cmake_name(Language language) { return info_of(language).cmake_name; }

std::string compiler_id_for(const std::string& cmake_id) {
  for (const CompilerInfo& row : known_compilers())
    if (row.cmake_id == cmake_id && row.has_gnu_driver)
      return row.id;
  return "";
}

std::string library_placeholder(std::size_t index) { return format_text("buildprobe_library_{}_", index); }

Words split_flags(const std::string& text) {
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && quote != '\'' && text[at + 1] == '"')
      ++at;
    else if (contains("$`#;\\\n\r", {&c, 1}) || (quote == 0 && contains("&|<>()*?[]{}~!", {&c, 1})))
      throw NotUnderstood(format_text("the flags '{}' mean more to a shell than words", text));
    else if (c == quote)
      quote = 0;
    else if (quote == 0 && (c == '"' || c == '\''))
      quote = c;
  }
  if (quote != 0 || contains(text, "LINKER:"))
    throw NotUnderstood("of the flags '" + text + "'");
  return split_words(text);
}

Words fixed_arguments(const Call& call, std::size_t plain_libraries) {
  Words arguments;
  for (const auto& keyword : concat(property_keywords(), {"LINK_OPTIONS"}))
    if (!call.all(keyword).empty())
      append(arguments, concat({keyword}, call.all(keyword)));
  auto libraries = call.all("LINK_LIBRARIES");
  for (std::size_t index = 0; index < plain_libraries; ++index)
    libraries[index] = library_placeholder(index);
  // Even without values, the keyword takes the place of the cache entry.
  if (!libraries.empty() || (call.has("LINK_LIBRARIES") && call.cache_entries.contains("LINK_LIBRARIES")))
    append(arguments, concat({"LINK_LIBRARIES"}, libraries));
  return arguments;
}

Words fixed_cache_entries(const Call& call) {
  Words entries;
  for (const auto& flag : call.all("CMAKE_FLAGS")) {
    const auto name = flag.empty() ? "" : flag.substr(2, flag.find_first_of(":=") - 2);
    if (name.empty() || name == "COMPILE_DEFINITIONS")
      continue;
    if (!is_one_of(name, {"INCLUDE_DIRECTORIES", "LINK_DIRECTORIES", "LINK_LIBRARIES"}) ||
        !call.cache_entries.at(name).empty())
      entries.push_back(flag);
  }
  return entries;
}

TestProject describe_test_project(const Call& call, const Request& request, const Folders& folders) {
  TestProject project;
  project.language = language_of_source(call.source_name, request);
  project.name = call.source_name;
  project.code = call.source;
  if (contains_any(project.code,
                   {"__FILE", "__BASE_FILE__", "__builtin_FILE", "__DATE__", "__TIME", "source_location"}))
    throw NotUnderstood("its source looks at its own file or at the clock");
  if (request["CMAKE_" + cmake_name(project.language) + "_COMPILER_ID"] != "GNU" &&
      contains(project.code, "pragma comment"))
    throw NotUnderstood("its source may name a library");
  if (!call.source_path.empty() && looks_beside_itself(project.code))
    project.path = call.source_path;
  else if (contains(project.code, "\"../"))
    throw NotUnderstood("its source may name a file relative to CMake's scratch folder");

  const auto prefix = "CMAKE_" + cmake_name(project.language);
  project.flags = split_flags(request[prefix + "_FLAGS"]);
  project.link_flags = split_flags(request["CMAKE_EXE_LINKER_FLAGS"]);
  if (const auto entry = call.cache_entries.find("COMPILE_DEFINITIONS"); entry != call.cache_entries.end())
    project.required_flags = split_flags(entry->second);
  sort_definitions(call.all("COMPILE_DEFINITIONS"), project);
  project.libraries = plain_libraries(call, request);

  const bool stock_source = call.source_origin.starts_with(request["CMAKE_ROOT"] + "/Modules/Check");
  if (stock_source && call.source_origin.ends_with("/CheckFunctionExists.c"))
    project.kind = CheckKind::function;
  if (is_type_size_check(call))
    project.kind = CheckKind::type_size;
  project.output_use = output_use_of(call, request, stock_source);
  project.keeps_program = call.runs() || call.has("COPY_FILE");

  Hasher setting;
  setting.add(prefix);
  for (auto words : {fixed_arguments(call, project.libraries.size()), fixed_cache_entries(call)}) {
    for (auto& word : words)
      word = folders.portable(word);
    setting.add_all(words);
  }
  for (const auto& name :
       {prefix + "_STANDARD", prefix + "_EXTENSIONS", std::string("CMAKE_POSITION_INDEPENDENT_CODE")})
    setting.add(request[name]);
  constexpr std::size_t digits_kept = 12; // It stands in saved lists, and a clash costs only a wrong guess.
  project.setting = setting.digest().substr(0, digits_kept);
  return project;
}

} // namespace buildprobe::cmake
