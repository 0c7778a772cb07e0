#pragma once

#include "model/toolchain.hpp"

// Finds the programs of one MPI: a compiler wrapper for each language, and the launcher. It starts none of them.
namespace buildprobe {

struct MpiTool {
  std::string language;   ///< As CMake names it; empty for the launcher.
  std::string variable;   ///< The usual one that names it, such as MPICC.
  std::string cmake_name; ///< What FindMPI calls it.
  std::string named_by;   ///< The variable that did name it; empty if it was searched for.
  std::string name;       ///< What was named, or else its usual name.
  Words command;          ///< An absolute path and the user's arguments; empty if it was not found.
};

/// The wrappers, C's first, and last the launcher. One that is not named is looked for beside one that is, under the
/// same suffix, so that mpicc.mpich leads to mpiexec.mpich. Only then is it looked for on PATH.
std::vector<MpiTool> find_mpi_tools(const ToolchainRequest& request);

/// The launchers to offer in place of one that does not fit this wrapper.
Words other_mpi_launchers(const ToolchainRequest& request, const MpiTool& wrapper);

/// Whether a variable names any of the tools, or a compiler is a wrapper.
bool is_mpi_configured(const ToolchainRequest& request);

} // namespace buildprobe
