#pragma once
// A CMake build folder, read into checks that can be asked again. Nothing in the folder is changed.

#include "checks/journal.hpp"
#include "exec/command.hpp"

namespace buildprobe::cmake {

/// A folder that CMake did not configure is an InputError.
BuildFolder read_build_folder(const std::string& path, CommandRunner& runner);

} // namespace buildprobe::cmake
