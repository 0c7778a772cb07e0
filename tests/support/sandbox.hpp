#pragma once

#include "exec/command.hpp"
#include "support/paths.hpp"
#include "support/test.hpp"

namespace buildprobe::test {

/// An empty working folder with a cache and a temporary folder of its own, all removed afterwards. A test that needs no
/// C++ is a script instead: see tests/system/prelude.bash.
class Sandbox {
public:
  Sandbox();
  const fs::path& path() const { return work_; }
  /// Creates missing folders. Text that starts with `#!` can be run.
  void write(const std::string& file, std::string_view text) const;

  /// Runs a script that sources the prelude, and ends whatever it leaves running.
  [[nodiscard]] Outcome run_script(const fs::path& script) const;
  /// Runs `commands` under the prelude, and returns their standard output. Throws if any of them fails.
  std::string sh(const std::string& commands) const;

private:
  ScratchFolder root_;
  fs::path work_;
};

/// How a script ended, and the start and end of all that it printed.
std::string transcript(const Outcome& outcome);

/// Has CTest count the test as skipped.
void report_skip(const std::string& reason);

/// Whether `Sandbox::sh` finds the program. If not, marks the test as skipped; or fails it, if BUILDPROBE_NO_SKIPS is
/// set, as it is in CI.
bool have_tool(const std::string& tool);

} // namespace buildprobe::test

/// The first line of a test that needs more than GCC, CMake and jq.
#define NEEDS_TOOL(tool)                                                                                               \
  do {                                                                                                                 \
    if (!::buildprobe::test::have_tool(tool))                                                                          \
      return;                                                                                                          \
  } while (false)
