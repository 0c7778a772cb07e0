#include "cmake/project_scan.hpp"

#include <algorithm>
#include <deque>

namespace buildprobe::cmake {
namespace {

/// Keeps the scan of a huge tree to a small part of one check's time for each thousand entries.
constexpr int most_entries = 6000;

class CallReader {
public:
  explicit CallReader(std::string_view text) : text_(text) {}

  std::optional<WrittenCall> next() {
    while (skip_blanks()) {
      const auto name = bare_word();
      if (skip_blanks() && text_[at_] == '(')
        return WrittenCall{to_lower(name), arguments()};
    }
    return std::nullopt;
  }

private:
  bool skip_blanks() {
    while (at_ < text_.size() && (is_blank(text_[at_]) || text_[at_] == '#'))
      if (text_[at_++] == '#' && !bracketed())
        at_ = std::min(text_.find('\n', at_), text_.size());
    return at_ < text_.size();
  }

  static bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

  std::optional<std::string_view> bracketed() {
    const auto second = text_.find_first_not_of('=', at_ + 1);
    if (second == std::string_view::npos || text_[at_] != '[' || text_[second] != '[')
      return std::nullopt;
    const auto closing = "]" + std::string(second - at_ - 1, '=') + "]";
    const auto end = std::min(text_.find(closing, second), text_.size());
    at_ = std::min(end + closing.size(), text_.size());
    return text_.substr(second + 1, end - second - 1);
  }

  std::string_view bare_word() {
    const auto start = at_++;
    while (at_ < text_.size() && !is_blank(text_[at_]) && text_[at_] != '(' && text_[at_] != ')')
      ++at_;
    return text_.substr(start, at_ - start);
  }

  std::string quoted() {
    std::string value;
    for (++at_; at_ < text_.size() && text_[at_] != '"'; ++at_) {
      const bool escaped = text_[at_] == '\\' && at_ + 1 < text_.size();
      at_ += escaped ? 1 : 0;
      value += escaped && text_[at_] == 'n' ? '\n' : escaped && text_[at_] == 't' ? '\t' : text_[at_];
    }
    at_ = std::min(at_ + 1, text_.size());
    return value;
  }

  Words arguments() {
    Words words;
    int depth = 0;
    while (skip_blanks()) {
      if (text_[at_] == '(' || text_[at_] == ')') {
        depth += text_[at_++] == '(' ? 1 : -1;
        if (depth == 0)
          break;
      } else if (text_[at_] == '"') {
        words.push_back(quoted());
      } else if (const auto content = bracketed()) {
        words.emplace_back(*content);
      } else {
        words.emplace_back(bare_word());
      }
    }
    return words;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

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
  CallReader reader(text);
  while (auto call = reader.next())
    calls.push_back(std::move(*call));
  return calls;
}

ProjectScan scan_project(const fs::path& source_folder, const Words& extra_files) {
  ProjectScan scan;
  for (const auto& path : concat(cmake_files(source_folder), extra_files))
    scan_file(path, scan);
  return scan;
}

} // namespace buildprobe::cmake
