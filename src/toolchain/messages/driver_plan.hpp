#pragma once

#include "toolchain/flags.hpp"

// What a driver would do, as it tells when asked to do nothing (`-###`, `--dryrun`). Pure.
namespace buildprobe {

struct DriverPlan {
  std::string text;    ///< All that the driver said, without the names of temporary files.
  Words compile_tools; ///< As the driver names them: paths, or names to find in `tool_folders` or on PATH.
  Words link_tools;    ///< The one that reads the libraries comes last.
  Words tool_folders;
  NamedPlaces compile, link;
  std::string triple;
  std::string host_compiler; ///< For nvcc.
  bool sees_folders = false; ///< A flag, perhaps a wrapper's, warns of include folders that do not exist.
};

/// Nothing if this is not the whole plan of GCC, Clang or nvcc. Its temporary
/// files lie below `scratch`.
std::optional<DriverPlan> read_driver_plan(std::string_view output, const std::string& scratch);
/// The header folders that `-E -v` lists, those that do not exist included.
Words read_include_folders(std::string_view output);
/// The library folders that GNU ld's `--verbose` lists.
Words read_linker_folders(std::string_view output, const std::string& sysroot);

} // namespace buildprobe
