#pragma once

#include "checks/journal.hpp"

namespace buildprobe::cmake {

/// How CMake judges a check, and how its user corrects an answer.
const BuildSystem& build_system();

} // namespace buildprobe::cmake
