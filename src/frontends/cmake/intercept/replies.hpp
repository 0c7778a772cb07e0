#pragma once

#include "frontends/cmake/intercept/call.hpp"

// The CMake code that buildprobe replies with. It runs in the scope of the redefined command. Pure.
namespace buildprobe::cmake {

/// Has CMake run the code in the middle of the current call, and returns the values of these variables.
using RunInCMake = std::function<Request(const std::string& code, const Words& variables)>;

/// Leaves the whole call to CMake.
std::string passing_on_code();
/// Ends CMake at once, without a word and without saving its cache.
std::string abandoning_code();

/// Runs `code`, then reports the values of these variables as fields of the same names.
std::string reporting_code(const std::string& code, const Words& variables);
/// Runs `code`, which may call __try_compile, under the policies of the project's call.
std::string as_caller_code(const std::string& code);

/// Lists CMake's environment into the file.
std::string listing_environment_code(const fs::path& file);
/// Has CMake's own try_compile build what the call asks, into `_buildprobe_built` and `_buildprobe_output`.
std::string own_build_code(const Call& call, const std::optional<fs::path>& copy);
/// Runs the program as try_run would, with its status in `_buildprobe_status`.
std::string running_code(const Call& call, const fs::path& program, const fs::path& output, const fs::path& errors);

struct RunResult {
  std::string status, output, errors;
};

/// Gives the caller all that CMake's own command would.
std::string result_code(const Call& call, const Request& request, bool builds, const std::string& output,
                        const std::optional<RunResult>& run);

} // namespace buildprobe::cmake
