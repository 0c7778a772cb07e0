#include "frontends/cmake/intercept/project_scan.hpp"

#include "format/cmake_listfile.hpp"

#include <algorithm>
#include <deque>

namespace buildprobe::cmake {
namespace {

/// Keeps the scan of a huge tree to a small part of one check's time for each thousand entries.
constexpr int most_entries = 6000;

std::string value_of(const ListfileCall::Argument& argument) {
  const auto& text = argument.text;
  if (argument.form != ListfileCall::Argument::Form::quoted)
    return text;
  std::string value;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool escaped = text[at] == '\\' && at + 1 < text.size();
    at += escaped ? 1 : 0;
    value += escaped && text[at] == 'n' ? '\n' : escaped && text[at] == 't' ? '\t' : text[at];
  }
  return value;
}

Words cmake_files(const fs::path& source_folder) {
  Words files;
  std::deque<fs::path> folders = {source_folder};
  for (int entries = 0; !folders.empty() && entries < most_entries; folders.pop_front()) {
    const auto folder = folders.front();
    if (folder != source_folder && file_state(path_text(folder / "CMakeCache.txt")).kind == FileState::Kind::file)
      continue;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error), ++entries) {
      const auto name = path_text(entry->path().filename());
      std::error_code ignored;
      if (name == "CMakeLists.txt" || name.ends_with(".cmake"))
        files.push_back(path_text(entry->path()));
      else if (!entry->is_symlink(ignored) && entry->is_directory(ignored) && name[0] != '.' && name != "CMakeFiles")
        folders.push_back(entry->path());
    }
  }
  return files;
}

void scan_file(const std::string& path, ProjectScan& scan) {
  auto calls = written_calls(read_file(to_path(path)).value_or(""));
  for (const auto& call : calls) {
    const auto first = call.arguments.empty() ? "" : call.arguments.front();
    if (is_one_of(call.command, {"function", "macro"}) &&
        is_one_of(to_lower(first), {"try_compile", "try_run", "_try_compile", "_try_run"}))
      scan.redefined_in = path;
    if (is_one_of(call.command, {"set", "unset"}) && first.starts_with("ENV{") && first.ends_with('}') &&
        is_identifier(first.substr(4, first.size() - 5)))
      append_new(scan.environment, {first.substr(4, first.size() - 5)});
  }
  std::erase_if(calls, [](const WrittenCall& call) {
    return call.arguments.empty() ||
           (!call.lists_names() && !contains_any(call.command, {"check", "try", "test_", "exists", "have"}));
  });
  if (!calls.empty())
    scan.files.push_back(std::move(calls));
}

} // namespace

bool WrittenCall::lists_names() const {
  const auto is_file_of_project = [](const std::string& word) { return contains_any(word, {".c", ".txt", "${"}); };
  return command == "foreach" || (is_one_of(command, {"set", "list"}) && arguments.size() > 5 &&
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
  for (const auto& path : concat(cmake_files(source_folder), extra_files))
    scan_file(path, scan);
  return scan;
}

} // namespace buildprobe::cmake
