#pragma once

#include "base/files.hpp"

// Keeps our use of the temporary folder from showing in a configure.
namespace buildprobe::cmake {

/// Whether the folder's file system has so much room that our files cannot take what CMake's own compilers need.
bool has_room(const fs::path& folder);
inline constexpr const char* lack_of_room = "the temporary folder is nearly full";

/// Whether a program has the path of a file in the scratch folder of any run of ours, or in that of a test project of
/// CMake's. One that was built for coverage or profiling makes that folder again, and writes there. Debugging
/// information names only the folder itself, or a source, and does not count.
bool names_scratch_file(std::string_view program);

} // namespace buildprobe::cmake
