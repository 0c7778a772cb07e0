#pragma once

#include "frontends/cmake/intercept/test_project.hpp"

// The checks that a project asked, without answers, in a form that outlives a change of flags, toolchain or folder.
namespace buildprobe::cmake {

/// What the user, rather than the project, brought to a check.
struct Surroundings {
  Folders folders;
  Words flags, link_flags; ///< As they were before the project added its own.
};

/// Puts placeholders for the surroundings; `localised` fills them in.
Check generalised(Check check, const Surroundings& surroundings);
Check localised(Check check, const Surroundings& surroundings);

std::string format_check_list(const std::vector<Check>& checks);
/// Throws InputError, which names `file` and the line.
std::vector<Check> parse_check_list(std::string_view text, const std::string& file);

} // namespace buildprobe::cmake
