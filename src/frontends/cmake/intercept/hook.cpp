#include "frontends/cmake/intercept/hook.hpp"

#include "base/format.hpp"
#include "frontends/cmake/intercept/project_scan.hpp"
#include "frontends/cmake/listfiles.hpp"

namespace buildprobe::cmake {
namespace {

constexpr std::string_view hook_variable = "CMAKE_PROJECT_INCLUDE_BEFORE";

/// The files that may run before the first project() call, starting with the top-level one.
class EarlyFiles {
public:
  explicit EarlyFiles(fs::path source_folder) : source_(std::move(source_folder)) {
    paths.push_back(path_text(source_ / "CMakeLists.txt"));
    for (std::size_t index = 0; index < paths.size(); ++index)
      follow(to_path(paths[index]), index == 0);
    if (loads_unknown_files_)
      append(paths, find_listfiles(source_, most_scanned_entries));
  }

  Words paths;

private:
  void follow(const fs::path& file, bool is_top_level) {
    for (const WrittenCall& call : written_calls(read_file(file).value_or(""))) {
      if (is_top_level && call.command == "project")
        return;
      if (call.command == "include" && !call.arguments.empty())
        follow_include(call.arguments.front(), file.parent_path());
      // Without a module path, a module is one of CMake's own.
      loads_unknown_files_ |= is_one_of(call.command, {"add_subdirectory", "find_package", "cmake_language"}) ||
                              has_word(call.arguments, "CMAKE_MODULE_PATH");
    }
  }

  void follow_include(std::string name, const fs::path& folder) {
    name = replace_all(name, "${CMAKE_CURRENT_LIST_DIR}", path_text(folder));
    for (const char* variable : {"${CMAKE_CURRENT_SOURCE_DIR}", "${CMAKE_SOURCE_DIR}"})
      name = replace_all(name, variable, path_text(source_));
    loads_unknown_files_ |= contains(name, "${");
    std::error_code error;
    if (const fs::path path = fs::canonical(source_ / to_path(name), error); !error)
      append_new(paths, {path_text(path)});
  }

  fs::path source_;
  bool loads_unknown_files_ = false;
};

} // namespace

fs::path likely_source_folder(const Words& arguments) {
  constexpr std::string_view option = "-S";
  std::string folder = ".";
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const std::string& word = arguments[index];
    const std::string previous = index == 0 ? "" : arguments[index - 1];
    if (word.starts_with(option) && word != option)
      folder = word.substr(option.size());
    else if (previous != "-B" && file_state(word + "/CMakeLists.txt").kind == FileState::Kind::file)
      folder = word;
  }
  std::error_code ignored;
  return fs::canonical(to_path(folder), ignored);
}

std::string obstacle_to_hook(const fs::path& source_folder) {
  for (const std::string& path : EarlyFiles(source_folder).paths)
    if (contains(read_file(to_path(path)).value_or(""), hook_variable))
      return format_text("{} uses {}", path, hook_variable);
  return "";
}

std::string obstacle_to_hook(const Request& greeting, const Words& arguments) {
  if (greeting.is_on("_buildprobe_hook_hidden") || !is_one_of(greeting["_buildprobe_hook_type"], {"", "UNINITIALIZED"}))
    return format_text("the project sets {}", hook_variable);
  const fs::path source_folder = to_path(greeting["CMAKE_SOURCE_DIR"]);
  return source_folder == likely_source_folder(arguments) ? "" : obstacle_to_hook(source_folder);
}

} // namespace buildprobe::cmake
