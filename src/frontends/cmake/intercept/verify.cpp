#include "frontends/cmake/intercept/verify.hpp"

#include "base/format.hpp"
#include "format/cmake_cache.hpp"

#include <algorithm>

namespace buildprobe::cmake {
namespace {

constexpr const char* not_there = "(absent)";

using Values = std::map<std::string, std::string>;

/// The text as it would be in any build folder, and for any test project.
std::string comparable(const fs::path& folder, const std::string& name) {
  auto text = replace_all(read_file(folder / to_path(name)).value_or(not_there), path_text(folder), "<build>");
  for (const auto& [stem, length] : {std::pair<std::string, std::size_t>("cmTC_", 5), {"TryCompile-", 6}})
    for (auto at = text.find(stem); at != std::string::npos; at = text.find(stem, at + 1))
      text.erase(at + stem.size(), length);
  return text;
}

Values cache_values(const fs::path& folder) {
  Values values;
  for (const auto& [name, variable] : parse_cmake_cache(comparable(folder, "CMakeCache.txt")))
    values.emplace(name + ":" + variable.type, variable.value);
  return values;
}

/// Leaves out CMake's own bookkeeping, its test projects, and build files, which name every script that was read.
Words generated_files(const fs::path& folder) {
  Words names;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const auto name = path_text(entry->path().filename());
    if (name == "CMakeFiles" || name.starts_with('.') ||
        file_state(path_text(entry->path() / "CMakeCache.txt")).kind == FileState::Kind::file)
      entry.disable_recursion_pending();
    else if (entry->is_regular_file() && !is_one_of(name, {"CMakeCache.txt", "Makefile"}) &&
             !name.ends_with(".ninja") && !name.ends_with(".log"))
      names.push_back(path_text(entry->path().lexically_relative(folder)));
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::string value_in(const Values& values, const std::string& name) {
  return values.contains(name) ? values.at(name) : not_there;
}

std::string line_in(const std::vector<std::string_view>& lines, std::size_t index) {
  return std::string(index < lines.size() ? lines[index] : not_there);
}

void compare_values(const Values& accelerated, const Values& plain, std::vector<Difference>& differences) {
  auto all = accelerated;
  all.insert(plain.begin(), plain.end());
  for (const auto& [name, value] : all) {
    Difference difference{name, value_in(accelerated, name), value_in(plain, name)};
    if (difference.accelerated != difference.plain)
      differences.push_back(std::move(difference));
  }
}

void compare_texts(const std::string& name, const std::string& accelerated, const std::string& plain,
                   std::vector<Difference>& differences) {
  if (accelerated == plain || plain.find('\0') != std::string::npos)
    return;
  const auto ours = split(accelerated, '\n');
  const auto theirs = split(plain, '\n');
  for (std::size_t index = 0; index < std::max(ours.size(), theirs.size()); ++index) {
    Difference difference{format_text("{}:{}", name, index + 1), line_in(ours, index), line_in(theirs, index)};
    if (difference.accelerated == difference.plain)
      continue;
    differences.push_back(std::move(difference));
    // After a line that only one has, all others would differ.
    if (ours.size() != theirs.size())
      return;
  }
}

void restore_earlier_state(const Configured& configured, const fs::path& folder) {
  // Paths into the real build folder must move too, or the project would write there; but not those of its sources.
  const bool in_source = (configured.source_folder + "/").starts_with(configured.build_folder + "/");
  auto seed = configured.earlier_cache;
  const std::string before = in_source ? "CMAKE_CACHEFILE_DIR:INTERNAL=" : "";
  for (const char* after : {"/", "\n", ";"})
    seed = replace_all(seed, before + configured.build_folder + after, before + path_text(folder) + after);
  write_file(folder / "CMakeCache.txt", seed);
  // What CMake found out about the compilers lies in a folder named after its version.
  for (const auto& entry : fs::directory_iterator(to_path(configured.build_folder) / "CMakeFiles"))
    if (const auto name = path_text(entry.path().filename());
        entry.is_directory() && parse_integer(name.substr(0, 1))) {
      fs::create_directories(folder / "CMakeFiles");
      fs::copy(entry.path(), folder / "CMakeFiles" / name, fs::copy_options::recursive);
    }
}

} // namespace

std::vector<Difference> verify(const ConfigureOptions& options, const Configured& configured) {
  const ScratchFolder scratch;
  const auto folder = fs::canonical(scratch.path()) / "build";
  const auto ours = to_path(configured.build_folder);
  if (!configured.earlier_cache.empty())
    restore_earlier_state(configured, folder);
  fs::create_directories(folder);
  const auto outcome =
      make_process_runner(1)->run({.words = concat(concat({options.program}, options.arguments),
                                                   {"-S", configured.source_folder, "-B", path_text(folder)}),
                                   .timeout = configure_deadline});

  std::vector<Difference> differences;
  if (outcome.end != Outcome::End::exited || outcome.code != configured.status)
    differences.push_back({"exit status", std::to_string(configured.status), std::to_string(outcome.code)});
  auto plain_values = cache_values(folder);
  for (auto& [name, value] : plain_values)
    value = replace_all(value, configured.build_folder, "<build>");
  compare_values(cache_values(ours), plain_values, differences);
  for (const auto& name : generated_files(folder))
    compare_texts(name, comparable(ours, name),
                  replace_all(comparable(folder, name), configured.build_folder, "<build>"), differences);
  return differences;
}

} // namespace buildprobe::cmake
