#pragma once

#include "probe/libraries/link_trial.hpp"
#include "probe/mpi/tools.hpp"

// What MPI's compiler wrappers add to a command. As in CMake, that is given to the user's own compilers.
namespace buildprobe {

struct MpiWrapper {
  MpiTool tool;
  std::string fault;    ///< Why it cannot be used; empty if it can, or if there is none and nobody named one.
  Step shown;           ///< Its answer to `-show`.
  std::string compiler; ///< As it spells the one that it calls.
  Words flags;          ///< Folders and definitions, without the options that MPI itself happened to be built with.
  LibraryLine line;
  std::string library; ///< The file that gives its programs MPI_Init, if the linker tells.
};

MpiWrapper read_mpi_wrapper(const LinkTrial& trial, const MpiTool& tool);

/// If the wrapper calls another compiler than the toolchain's for its language.
std::optional<Finding> other_compiler_finding(const ProbeContext& context, const MpiWrapper& wrapper,
                                              const Compiler& compiler);

/// Runs a tool with these arguments, in the user's environment with `variables` added.
Step ask_mpi_tool(const ProbeContext& context, const Words& command,
                  const std::map<std::string, std::optional<std::string>>& variables = {});

} // namespace buildprobe
