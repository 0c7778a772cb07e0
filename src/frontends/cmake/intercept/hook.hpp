#pragma once

#include "frontends/cmake/intercept/channel.hpp"

// Our script is loaded through CMAKE_PROJECT_INCLUDE_BEFORE, which holds our value until the first project() call. Code
// that reads or sets it before then would not do what it does in a plain configure. data/cmake/inject.cmake looks for
// that in the top-level file, and this in the files that it loads.
namespace buildprobe::cmake {

/// The source folder that these arguments of CMake's most likely name.
fs::path likely_source_folder(const Words& arguments);

/// Why the variable cannot be borrowed, to judge by the project's files; empty if it can.
std::string obstacle_to_hook(const fs::path& source_folder);
/// Why it should not have been, given CMake's first message and its arguments; empty if all is well.
std::string obstacle_to_hook(const Request& greeting, const Words& arguments);

} // namespace buildprobe::cmake
