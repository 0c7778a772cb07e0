#include "frontends/cmake/intercept/call.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

constexpr std::size_t any_number = 1'000'000;
/// The count comes from the message, and must not make us loop for ever.
constexpr long long most_arguments = 10'000;

struct KeywordRule {
  std::size_t least = 1, most = 1;
  bool builds = true; ///< Belongs to `Call::build_arguments`.
};

std::optional<KeywordRule> keyword_rule(const std::string& word, bool runs) {
  if (is_one_of(word, {"CMAKE_FLAGS", "COMPILE_DEFINITIONS", "LINK_LIBRARIES", "LINK_OPTIONS"}))
    return KeywordRule{0, any_number};
  if (is_one_of(word, {"SOURCE_FROM_CONTENT", "SOURCE_FROM_VAR", "SOURCE_FROM_FILE"}))
    return KeywordRule{2, 2};
  if (is_one_of(word, {"SOURCES", "LOG_DESCRIPTION"}) || has_word(property_keywords(), word))
    return KeywordRule{};
  if (word == "NO_LOG")
    return KeywordRule{0, 0};
  if (word == "NO_CACHE")
    return KeywordRule{0, 0, false};
  if (is_one_of(word, {"OUTPUT_VARIABLE", "COPY_FILE", "COPY_FILE_ERROR"}))
    return KeywordRule{1, 1, false};
  if (runs && word == "ARGS")
    return KeywordRule{0, any_number, false};
  if (runs && is_one_of(word, {"COMPILE_OUTPUT_VARIABLE", "RUN_OUTPUT_VARIABLE", "RUN_OUTPUT_STDOUT_VARIABLE",
                               "RUN_OUTPUT_STDERR_VARIABLE", "WORKING_DIRECTORY"}))
    return KeywordRule{1, 1, false};
  return std::nullopt;
}

bool is_foreign_keyword(const std::string& word, const std::string& version) {
  if (is_one_of(word, {"LOG_DESCRIPTION", "NO_LOG"}))
    return compare_versions(version, "3.26") < 0;
  return is_one_of(word, {"__CMAKE_INTERNAL", "SOURCES_TYPE", "LINKER_LANGUAGE", "PROJECT"}) ||
         (starts_with_any(word, {"CUDA_", "HIP_", "OBJC_", "OBJCXX_"}) &&
          contains_any(word, {"_STANDARD", "_EXTENSIONS"}));
}

void read_keywords(Call& call, const Words& arguments, std::size_t next) {
  while (next < arguments.size()) {
    const auto& keyword = arguments[next++];
    const auto rule = keyword_rule(keyword, call.runs());
    if (!rule)
      throw NotUnderstood("it has the argument '" + keyword + "'");
    Words values;
    while (next < arguments.size() && !keyword_rule(arguments[next], call.runs()))
      values.push_back(arguments[next++]);
    const bool repeated = call.has(keyword) && !is_one_of(keyword, {"CMAKE_FLAGS", "COMPILE_DEFINITIONS"});
    if (repeated || values.size() < rule->least || values.size() > rule->most ||
        (rule->least > 0 && values.front().empty()))
      throw NotUnderstood("of the values of " + keyword);
    append(call.keywords[keyword], values);
    if (rule->builds)
      append(call.build_arguments, concat({keyword}, values));
  }
}

void read_cache_entries(Call& call) {
  for (const auto& flag : call.all("CMAKE_FLAGS")) {
    if (flag.empty())
      continue;
    const auto equals = flag.find('=');
    const auto name = flag.starts_with("-D") ? flag.substr(2, flag.find_first_of(":=") - 2) : "";
    if (equals == std::string::npos || !is_identifier(name) || flag[equals + 1] == '\'')
      throw NotUnderstood("CMAKE_FLAGS holds '" + flag + "'");
    call.cache_entries[name] = flag.substr(equals + 1);
  }
}

void read_source(Call& call, const Request& request) {
  int sources = call.source_path.empty() ? 0 : 1;
  for (const auto& [keyword, values] : call.keywords) {
    if (!keyword.starts_with("SOURCE"))
      continue;
    ++sources;
    if (keyword == "SOURCES") {
      call.source_path = values[0];
      continue;
    }
    call.source_name = values[0];
    if (keyword == "SOURCE_FROM_FILE")
      call.source_origin = values[1];
    if (keyword == "SOURCE_FROM_VAR")
      call.source_variable = values[1];
    call.source = keyword == "SOURCE_FROM_VAR" ? request["content"] : values[1];
  }
  if (sources != 1 || (!call.binary_folder.empty() && !call.source_name.empty()))
    throw NotUnderstood("it does not have exactly one source");
  if (!call.source_path.empty()) {
    call.source_origin = call.source_path;
    call.source_name = path_text(to_path(call.source_path).filename());
  }
  if (call.source_name.find_first_of("/\\;$\"#") != std::string::npos ||
      call.source_path.find_first_of("\\;$\"#") != std::string::npos)
    throw NotUnderstood("of the name of its source");
  if (call.source_origin.empty())
    return;
  const auto content = call.source_origin.starts_with('/') ? read_file(to_path(call.source_origin)) : std::nullopt;
  if (!content)
    throw NotUnderstood("its source is not a readable file with an absolute path");
  call.source = *content;
}

void check_run_options(const Call& call, const Request& request) {
  if (request.is_on("CMAKE_CROSSCOMPILING") && request["CMAKE_CROSSCOMPILING_EMULATOR"].empty())
    throw NotUnderstood("its program cannot run here");
  const bool split = call.has("RUN_OUTPUT_STDOUT_VARIABLE") || call.has("RUN_OUTPUT_STDERR_VARIABLE");
  const bool merged = call.has("RUN_OUTPUT_VARIABLE");
  if ((split && merged) || (call.has("OUTPUT_VARIABLE") &&
                            (split || merged || call.has("COMPILE_OUTPUT_VARIABLE") || call.binary_folder.empty())))
    throw NotUnderstood("its output variables exclude each other");
  if (call.has("WORKING_DIRECTORY") && !call.value("WORKING_DIRECTORY").starts_with('/'))
    throw NotUnderstood("WORKING_DIRECTORY is not an absolute path");
  // CMake joins the arguments and splits them again, and execute_process has keywords of its own, in capitals.
  constexpr std::size_t shortest_keyword = 6;
  for (const auto& word : call.all("ARGS"))
    if (word.empty() || word.find_first_of(" \t\n\"'\\;") != std::string::npos ||
        (word.size() >= shortest_keyword &&
         std::none_of(word.begin(), word.end(), [](char c) { return c >= 'a' && c <= 'z'; })))
      throw NotUnderstood("its program has the argument '" + word + "'");
}

} // namespace

const Words& property_keywords() {
  static const Words keywords = {"C_STANDARD",   "C_STANDARD_REQUIRED",   "C_EXTENSIONS",
                                 "CXX_STANDARD", "CXX_STANDARD_REQUIRED", "CXX_EXTENSIONS"};
  return keywords;
}

std::string Call::build_output_variable() const {
  return value(has("OUTPUT_VARIABLE") ? "OUTPUT_VARIABLE" : "COMPILE_OUTPUT_VARIABLE");
}

bool is_hidden_by_functions(std::string_view name) {
  constexpr std::string_view argument = "ARGV";
  if (name.starts_with(argument) && parse_integer(name.substr(argument.size())))
    return true;
  return is_one_of(name, {argument, "ARGC", "ARGN"}) || starts_with_any(name, {"ARGV${", "CMAKE_CURRENT_FUNCTION"});
}

std::string hidden_variable_of(const Request& request) {
  const long long count = std::min(parse_integer(request["count"]).value_or(0), most_arguments);
  for (long long index = 0; index < count; ++index)
    if (const std::string& word = request[std::to_string(index)]; is_hidden_by_functions(word))
      return word;
  for (const std::string_view line : split_lines(request["forwarded"]))
    if (const std::string_view name = line.substr(0, line.find('=')); is_hidden_by_functions(name))
      return std::string(name);
  return "";
}

Call parse_call(const Request& request) {
  Words arguments;
  const auto count = parse_integer(request["count"]).value_or(0);
  if (count > most_arguments)
    throw NotUnderstood("it has too many arguments");
  for (long long index = 0; index < count; ++index)
    arguments.push_back(request[std::to_string(index)]);
  for (const auto& word : arguments)
    if (is_foreign_keyword(word, request["CMAKE_VERSION"]))
      throw NotUnderstood("it uses " + word);

  Call call;
  std::size_t next = request["command"] == "try_run" ? 1 : 0;
  if (arguments.size() < next + 3 || arguments[0].empty() || arguments[next].empty())
    throw NotUnderstood("it has too few arguments");
  if (next == 1)
    call.run_variable = arguments[0];
  call.result_variable = arguments[next++];
  if (!arguments[next].starts_with("SOURCE")) {
    call.binary_folder = arguments[next++];
    call.build_arguments.push_back(call.binary_folder);
    if (!keyword_rule(arguments[next], call.runs())) {
      call.source_path = arguments[next++];
      call.build_arguments.push_back(call.source_path);
    }
    if (!call.binary_folder.starts_with('/'))
      throw NotUnderstood("its folder is not an absolute path");
  }
  read_keywords(call, arguments, next);
  read_cache_entries(call);
  read_source(call, request);
  call.cached = !call.has("NO_CACHE");
  const bool wants_copy = call.has("COPY_FILE") || call.has("COPY_FILE_ERROR");
  if (wants_copy && !call.value("COPY_FILE").starts_with('/'))
    throw NotUnderstood("COPY_FILE is not an absolute path");
  if (call.runs())
    check_run_options(call, request);
  return call;
}

} // namespace buildprobe::cmake
