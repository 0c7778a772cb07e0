#pragma once

#include "checks/check.hpp"

// When it cross compiles without an emulator, CMake keeps the program of each try_run, and asks in TryRunResults.cmake
// for what it would have done. Pure.
namespace buildprobe::cmake {

/// Checks that were built, each with the path of its program.
using ProgramsToRun = std::vector<std::pair<Check, std::string>>;

/// The checks that a TryRunResults.cmake asks about.
ProgramsToRun parse_try_run_requests(std::string_view text);
/// Lines for `cmake -C` that give the check what a native configure would have seen.
std::string try_run_answer(const Check& check, const Outcome& outcome);
/// CMake 3.25.1 crashes as it asks about a check whose source is given as text, but leaves the program. This is the
/// check of a file so left by check_c_source_runs or its kin, which pass no arguments; nothing for any other file.
std::optional<Check> check_left_by_crash(const fs::path& file);

} // namespace buildprobe::cmake
