#pragma once

#include "model/toolchain.hpp"

// What a driver would do, as it tells when asked to do nothing (`-###`, `--dryrun`). Pure.
namespace buildprobe {

/// The places that a command line sends the tools to.
struct NamedPlaces {
  Words include_folders, forced_includes;
  Words library_folders, libraries;
  Words paths; ///< All other words, and parts of words, that look like absolute paths.
  std::string sysroot;
  bool uses_frameworks = false;
};
void add_named_places(const Words& words, NamedPlaces& places);

struct DriverPlan {
  std::string text;    ///< All that the driver said, without the names of temporary files.
  Words compile_tools; ///< As the driver names them: paths, or names to find in `tool_folders` or on PATH.
  Words link_tools;    ///< The one that reads the libraries comes last.
  Words tool_folders;
  NamedPlaces compile, link;
  std::string triple;
  std::string host_compiler; ///< For nvcc.
};

/// Nothing if this is not the plan of GCC, Clang or nvcc. `scratch` is the folder that held the temporary files.
std::optional<DriverPlan> read_driver_plan(std::string_view output, const std::string& scratch);
/// Whether a flag is known to leave the driver's choice of tools, folders and libraries alone, but for the places that
/// it names itself.
bool leaves_plan_alone(const Words& group, const Target& target);
/// The header folders that `-E -v` lists, those that do not exist included.
Words read_include_folders(std::string_view output);
/// The library folders that GNU ld's `--verbose` lists.
Words read_linker_folders(std::string_view output, const std::string& sysroot);

} // namespace buildprobe
