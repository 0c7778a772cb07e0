#pragma once

#include "base/files.hpp"

namespace buildprobe {

/// The profile that is taken if it lies in the working folder and no other is named.
inline constexpr const char* local_profile_file = "buildprobe.toml";

/// Writes a commented profile to start from, and returns its path. `place` is a file, a folder, or empty for the
/// working folder. A file that exists already is an InputError.
fs::path write_starter_profile(const std::string& place);

} // namespace buildprobe
