#pragma once

#include "support/parse_json.hpp"
#include "support/paths.hpp"
#include "support/test.hpp"

//   TEST_CASE("a missing header is a no", "[quick]") {
//     NEEDS_TOOLS("gcc");
//     const Sandbox box;
//     const auto result = box.sh("buildprobe check --json --cc gcc header:absent.h");
//     REQUIRE(result.exited(1));
//     CHECK(result.json()["probes"]["header:absent.h"]["builds"].text() == "no");
//     CHECK(result.satisfies(R"(.probes["header:absent.h"].cause == "missing-header")"));
//     CHECK(box.sh("fails test -e buildprobe-out").exited(0));
//   }
namespace buildprobe::test {

/// A truth value that, in a failed CHECK, shows the evidence.
struct Verdict {
  bool holds = false;
  std::string evidence;
  explicit operator bool() const { return holds; }
};
std::ostream& operator<<(std::ostream& stream, const Verdict& verdict);

struct ShellResult {
  int status = 0; ///< 128 plus the signal for a shell that was killed.
  std::string out;
  std::string err;
  std::string script;

  Verdict exited(int expected) const;
  /// Whether jq finds the expression true of standard output.
  Verdict satisfies(const std::string& jq_expression) const;
  Json json() const { return parse_json(out); }
};

/// An empty working folder with a cache and a temporary folder of its own, all removed afterwards.
class Sandbox {
public:
  Sandbox();
  const fs::path& path() const { return work_; }
  /// Creates missing folders. Text that starts with `#!` can be run.
  void write(const std::string& file, std::string_view text) const;
  /// Throws if the file is missing.
  std::string read(const std::string& file) const;
  bool exists(const std::string& file) const;

  /// Runs bash under `set -e` in the folder, and ends whatever it leaves running. `fails COMMAND` succeeds if COMMAND
  /// does not. PATH starts with the built buildprobe and ends with conda-forge's tools. No toolchain variable is set.
  /// $SOURCE_DIR and $TOOLS_DIR are as in paths.hpp; $BUILDPROBE_CACHE_DIR and $TMPDIR lie outside the folder.
  ShellResult sh(const std::string& script) const;

private:
  ScratchFolder root_;
  fs::path work_;
};

/// Whether each tool is a path that exists or a program that `Sandbox::sh` finds. If not, marks the test as skipped; or
/// fails it, if the tools are required and BUILDPROBE_NO_SKIPS is set, as it is in CI.
bool have_tools(std::initializer_list<std::string> tools, bool required);
/// The same for any other need, which `what` names.
bool have_need(bool met, const std::string& what, bool required = true);

} // namespace buildprobe::test

/// The first line of a test that needs more than GCC, CMake and jq.
#define NEEDS_TOOLS(...) BUILDPROBE_RETURN_UNLESS(::buildprobe::test::have_tools({__VA_ARGS__}, true))
/// The one kind of test that CI may skip.
#define NEEDS_NVCC() BUILDPROBE_RETURN_UNLESS(::buildprobe::test::have_tools({"nvcc"}, false))
#define BUILDPROBE_RETURN_UNLESS(condition)                                                                            \
  do {                                                                                                                 \
    if (!(condition))                                                                                                  \
      return;                                                                                                          \
  } while (false)
