#include "frontends/cmake/intercept/project_scan.hpp"

#include "format/cmake_listfile.hpp"
#include "frontends/cmake/intercept/call.hpp"
#include "frontends/cmake/listfiles.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

std::string value_of(const ListfileCall::Argument& argument) {
  const auto& text = argument.text;
  if (argument.form != ListfileCall::Argument::Form::quoted)
    return text;
  std::string value;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size())
      value += escaped_character(text[++at]);
    else
      value += text[at];
  }
  return value;
}

/// Whether a check names a variable that a function hides, or computes the name of its source's where one is about.
bool may_name_hidden_variable(const std::vector<WrittenCall>& calls) {
  const auto names_one = [](const WrittenCall& call) {
    return std::any_of(call.arguments.begin(), call.arguments.end(), is_hidden_by_functions);
  };
  for (const WrittenCall& call : calls) {
    if (!is_one_of(call.command, {"try_compile", "try_run"}))
      continue;
    const auto keyword = std::find(call.arguments.begin(), call.arguments.end(), "SOURCE_FROM_VAR");
    const bool is_computed = call.arguments.end() - keyword > 2 && contains(keyword[2], "${");
    if (names_one(call) || (is_computed && std::any_of(calls.begin(), calls.end(), names_one)))
      return true;
  }
  return false;
}

void scan_file(const std::string& path, ProjectScan& scan) {
  auto calls = written_calls(read_file(to_path(path)).value_or(""));
  for (const auto& call : calls) {
    const auto first = call.arguments.empty() ? "" : call.arguments.front();
    if (is_one_of(call.command, {"function", "macro"}) &&
        is_one_of(to_lower(first), {"try_compile", "try_run", "_try_compile", "_try_run"}))
      scan.redefined_in = path;
    constexpr std::string_view opening = "ENV{";
    if (!is_one_of(call.command, {"set", "unset"}) || !first.starts_with(opening) || !first.ends_with('}'))
      continue;
    if (const auto name = first.substr(opening.size(), first.size() - opening.size() - 1); is_identifier(name))
      append_new(scan.environment, {name});
  }
  if (may_name_hidden_variable(calls))
    scan.hidden_in = path;
  std::erase_if(calls, [](const WrittenCall& call) {
    return call.arguments.empty() ||
           (!call.lists_names() && !contains_any(call.command, {"check", "try", "test_", "exists", "have"}));
  });
  if (!calls.empty())
    scan.files.push_back(std::move(calls));
}

} // namespace

bool WrittenCall::lists_names() const {
  constexpr std::size_t fewest_names = 6; // Shorter lists are mostly flags or libraries.
  const auto is_file_of_project = [](const std::string& word) { return contains_any(word, {".c", ".txt", "${"}); };
  return command == "foreach" || (is_one_of(command, {"set", "list"}) && arguments.size() >= fewest_names &&
                                  std::none_of(arguments.begin(), arguments.end(), is_file_of_project));
}

std::vector<WrittenCall> written_calls(std::string_view text) {
  std::vector<WrittenCall> calls;
  for (const auto& call : parse_listfile(text)) {
    auto& arguments = calls.emplace_back(WrittenCall{call.name}).arguments;
    std::transform(call.arguments.begin(), call.arguments.end(), std::back_inserter(arguments), value_of);
  }
  return calls;
}

ProjectScan scan_project(const fs::path& source_folder, const Words& extra_files) {
  ProjectScan scan;
  for (const auto& path : concat(find_listfiles(source_folder, most_scanned_entries), extra_files))
    scan_file(path, scan);
  return scan;
}

} // namespace buildprobe::cmake
