#pragma once

#include "toolchain/named_places.hpp"

// What a driver would do, as it tells when asked to do nothing (`-###`, `--dryrun`). Pure.
namespace buildprobe {

struct DriverPlan {
  std::string text;    ///< All that the driver said, without the names of temporary files.
  Words compile_tools; ///< As the driver names them: paths, or names to find in `tool_folders` or on PATH.
  Words link_tools;    ///< The one that reads the libraries comes last.
  Words tool_folders;
  NamedPlaces compile, link;
  Words rule_files;          ///< Specs and configuration files, with which any flag may mean anything.
  std::string driver;        ///< The program that made the plan, behind any wrapper.
  std::string header_search; ///< The words of its compiles, less those that cannot move a header.
  std::string triple;
  std::string host_compiler; ///< For nvcc.
  Words host_flags;
  bool sees_folders = false; ///< A flag, perhaps a wrapper's, warns of include folders that do not exist.
};

/// How a plan was asked for.
struct PlanRequest {
  std::string scratch; ///< The temporary files lie below this folder.
  bool links = true;
  ReadResponseFile read = [](const std::string&) { return std::nullopt; };
};

/// Nothing if this is not the whole plan of GCC, Clang, Flang or nvcc.
std::optional<DriverPlan> read_driver_plan(std::string_view output, const PlanRequest& request);
/// The words of the last command of such a plan, which is the link if there is one. Empty if it has none.
Words last_planned_command(std::string_view output);
/// The driver's errors that quote one of these flags, in place of a plan. Empty if there are none.
std::string read_refusal(std::string_view output, const Words& flags);
/// Whether a refusal is of a flag that the driver has never heard of, which holds for any job.
bool refuses_unknown_flag(std::string_view refusal);
/// The header folders that `-E -v` lists, with those that it passes over as they are today.
Words read_include_folders(std::string_view output);
/// The library folders that GNU ld's `--verbose` lists. A first `=` stands for the sysroot.
Words read_linker_folders(std::string_view output);

} // namespace buildprobe
