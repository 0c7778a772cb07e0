#include "toolchain/sources/sources.hpp"

#include "base/files.hpp"
#include "base/format.hpp"

namespace buildprobe {
namespace {

/// Meson's files have no fixed suffix, but each starts with a section.
bool is_meson_file(const std::string& path) {
  const std::string text = read_text_file(to_path(path));
  if (to_lower(path).ends_with(".cmake"))
    return false;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view content = trim(line);
    if (!content.empty() && !starts_with_any(content, {"#", ";"}))
      return content.starts_with('[') || to_lower(path).ends_with(".ini");
  }
  return false;
}

} // namespace

bool has_cl_name(const std::string& program) {
  const std::string name = to_lower(path_text(to_path(program).stem()));
  return name == "cl" || name.starts_with("clang-cl");
}

void read_toolchain_files(const ToolchainOptions& options, CommandRunner& runner, ToolchainRequest& request) {
  Words meson_files;
  Words cmake_files;
  for (const std::string& path : options.toolchain_files) {
    if (is_meson_file(request.context.resolve(path)))
      meson_files.push_back(path);
    else
      cmake_files.push_back(path);
  }
  if (cmake_files.size() > 1)
    throw InputError(format_text("CMake takes one toolchain file, but got {}; include() one from the other",
                                 join(cmake_files, " and ")));
  if (!meson_files.empty() && (options.preset || !cmake_files.empty()))
    throw InputError(Location{meson_files.front()}, "a Meson machine file cannot be combined with a CMake toolchain");
  if (!meson_files.empty()) {
    read_meson_files(meson_files, request);
    return;
  }

  CMakeVariables definitions;
  if (!cmake_files.empty())
    definitions["CMAKE_TOOLCHAIN_FILE"] = cmake_files.front();
  else if (!options.preset)
    definitions =
        cmake_definitions(split_words(request.context.environment.get("CMAKE_ARGS").value_or(""), {"CMAKE_ARGS"}));
  if (options.build_type)
    definitions["CMAKE_BUILD_TYPE"] = *options.build_type;
  if (options.preset)
    read_cmake_preset(*options.preset, definitions, runner, request);
  else
    read_cmake_definitions(definitions, runner, request);
}

} // namespace buildprobe
