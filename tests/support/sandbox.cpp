#include "support/sandbox.hpp"

#include "base/host.hpp"
#include "exec/command.hpp"

#include <cstdio>
#include <ostream>

namespace buildprobe::test {
namespace {

constexpr std::string_view shell_prelude =
    R"(set -e; fails() { if "$@"; then echo "unexpectedly succeeded: $*" >&2; return 1; fi; }; )";

Outcome run_for_test(const Command& command) {
  static const auto runner = make_process_runner(16);
  return runner->run(command);
}

std::string shortened(const std::string& text) {
  constexpr std::size_t each_end = 3000;
  return text.size() <= 2 * each_end ? text
                                     : text.substr(0, each_end) + "\n[...]\n" + text.substr(text.size() - each_end);
}

std::string transcript(const ShellResult& result) {
  return result.script + "\n--- status " + std::to_string(result.status) + "\n--- standard output\n" +
         shortened(result.out) + "--- standard error\n" + shortened(result.err);
}

} // namespace

std::ostream& operator<<(std::ostream& stream, const Verdict& verdict) { return stream << verdict.evidence; }

Verdict ShellResult::exited(int expected) const { return {status == expected, transcript(*this)}; }

Verdict ShellResult::satisfies(const std::string& jq_expression) const {
  const Outcome answer = run_for_test({.words = {"jq", jq_expression}, .input = out});
  return {answer.output == "true\n", "jq said: " + shortened(answer.output) + answer.errors + transcript(*this)};
}

Sandbox::Sandbox() : work_(fs::canonical(root_.path()) / "work") {
  fs::create_directory(work_);
  fs::create_directory(root_.path() / "tmp");
}

void Sandbox::write(const std::string& file, std::string_view text) const {
  write_file(work_ / to_path(file), text, text.starts_with("#!") ? FileMode::program : FileMode::data);
}

std::string Sandbox::read(const std::string& file) const {
  auto bytes = read_file(work_ / to_path(file));
  if (!bytes)
    throw std::runtime_error("the sandbox has no file " + file);
  return std::move(*bytes);
}

bool Sandbox::exists(const std::string& file) const { return fs::exists(work_ / to_path(file)); }

ShellResult Sandbox::sh(const std::string& script) const {
  const fs::path root = work_.parent_path();
  Command command{
      .words = {"bash", "-c", std::string(shell_prelude) + script},
      .folder = work_,
      .environment = {{"PATH", join({path_text(binary_dir()), environment_variable("PATH").value_or("/usr/bin:/bin"),
                                     path_text(tools_dir() / "bin")},
                                    ":")},
                      {"BUILDPROBE_CACHE_DIR", path_text(root / "cache")},
                      {"CCACHE_DIR", path_text(root / "ccache")},
                      {"TMPDIR", path_text(root / "tmp")},
                      {"SOURCE_DIR", path_text(source_dir())},
                      {"TOOLS_DIR", path_text(tools_dir())}},
      .timeout = std::chrono::minutes(9)};
  for (const auto name : split("CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CUDACXX CUDAHOSTCXX CMAKE_ARGS CMAKE_GENERATOR "
                               "CMAKE_BUILD_TYPE CMAKE_TOOLCHAIN_FILE CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH "
                               "LIBRARY_PATH NO_COLOR MAKELEVEL",
                               ' '))
    command.environment.emplace(name, std::nullopt);
  Outcome outcome = run_for_test(command);
  ShellResult result{outcome.code + (outcome.end == Outcome::End::exited ? 0 : 128), std::move(outcome.output),
                     std::move(outcome.errors), script};
  if (outcome.end == Outcome::End::timed_out || outcome.end == Outcome::End::not_started)
    throw std::runtime_error("the script did not run to its end: " + transcript(result));
  return result;
}

bool have_tools(std::initializer_list<std::string> tools, bool required) {
  Words missing;
  for (const auto& tool : tools)
    if (contains(tool, "/") ? !fs::exists(to_path(tool))
                            : !find_program(tool) && !fs::exists(tools_dir() / "bin" / tool))
      missing.push_back(tool);
  return have_need(missing.empty(), join(missing, ", "), required);
}

bool have_need(bool met, const std::string& what, bool required) {
  if (met)
    return true;
  if (required && environment_variable("BUILDPROBE_NO_SKIPS"))
    FAIL("this machine lacks " << what);
  std::printf("test-skipped: this machine lacks %s\n", what.c_str());
  return false;
}

} // namespace buildprobe::test
