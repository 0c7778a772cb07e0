#pragma once

#include "frontends/cmake/intercept/project_scan.hpp"
#include "frontends/cmake/intercept/test_project.hpp"

#include <functional>

namespace buildprobe::cmake {

/// Gives those of the headers that the check would not find.
using FindAbsent = std::function<Words(const Words& headers)>;

/// Guesses the checks that follow this one, by analogy. It finds the written call whose arguments show in the check,
/// and puts those of the next calls of that command in their place; the items of a list count as such calls. This
/// sees through a project's own wrappers, and a wrong guess is merely never asked. `result_variable` is empty if it
/// tells nothing of the call. Pure but for `find_absent`, which it calls at most once.
std::vector<TestProject> predict_checks(const TestProject& project, const std::string& result_variable,
                                        const ProjectScan& scan, const FindAbsent& find_absent);

} // namespace buildprobe::cmake
