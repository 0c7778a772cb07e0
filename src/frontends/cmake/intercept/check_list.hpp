#pragma once

#include "frontends/cmake/intercept/test_project.hpp"

// The checks that a project asked, without answers, in a form that outlives a change of flags, toolchain or folder.
namespace buildprobe::cmake {

/// What the user, rather than the project, brought to a check.
struct UserInputs {
  Folders folders;
  Words flags, link_flags; ///< As they were before the project added its own.
};

/// Puts placeholders for the user's inputs; `localised` fills them in.
TestProject generalised(TestProject project, const UserInputs& user);
TestProject localised(TestProject project, const UserInputs& user);

std::string format_check_list(const std::vector<TestProject>& checks);
/// Throws InputError, which names `file` and the line.
std::vector<TestProject> parse_check_list(std::string_view text, const std::string& file);

} // namespace buildprobe::cmake
