#pragma once

#include "toolchain/request.hpp"

// Toolchains that were described for another tool. Each function changes `request` as that tool would, taking the flags
// already in it for CFLAGS, CXXFLAGS and LDFLAGS. Relative paths and variables are those of `request.context`. A file
// that its tool would refuse is an InputError.
namespace buildprobe {

/// Applies the preset, the toolchain files or, where there is neither, conda-forge's CMAKE_ARGS. The caller then lets
/// --cc, --cxx, --runner and --build-type win.
void read_toolchain_files(const ToolchainOptions& options, CommandRunner& runner, ToolchainRequest& request);

/// Whether a program takes cl's options, by its name alone: these files are read before any compiler is identified.
bool has_cl_name(const std::string& program);

using CMakeVariables = std::map<std::string, std::string>;

/// The variables that a CMake command line defines with -D or --toolchain.
CMakeVariables cmake_definitions(const Words& arguments);
/// What a configure would start from with these cache entries. Runs CMake if they name a toolchain file.
void read_cmake_definitions(CMakeVariables definitions, CommandRunner& runner, ToolchainRequest& request,
                            const std::map<std::string, std::string>& environment = {});
/// A configure preset of the working folder's CMakePresets.json or CMakeUserPresets.json.
void read_cmake_preset(const std::string& name, const CMakeVariables& overrides, CommandRunner& runner,
                       ToolchainRequest& request);
/// Meson cross or native files, each layered on those before it.
void read_meson_files(const Words& paths, ToolchainRequest& request);

} // namespace buildprobe
