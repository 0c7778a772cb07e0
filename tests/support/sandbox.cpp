#include "support/sandbox.hpp"

#include "base/host.hpp"
#include "base/quote.hpp"

#include <cstdio>

namespace buildprobe::test {
namespace {

std::string shortened(const std::string& text) {
  constexpr std::size_t each_end = 20'000;
  if (text.size() <= 2 * each_end)
    return text;
  return text.substr(0, each_end) + "\n[...]\n" + text.substr(text.size() - each_end);
}

std::string ending(const Outcome& outcome) {
  switch (outcome.end) {
  case Outcome::End::exited: return "exited with " + std::to_string(outcome.code);
  case Outcome::End::signalled: return "was killed by signal " + std::to_string(outcome.code);
  case Outcome::End::timed_out: return "ran out of time";
  case Outcome::End::not_started: break;
  }
  return "did not start";
}

} // namespace

Sandbox::Sandbox() : work_(fs::canonical(root_.path()) / "work") { fs::create_directory(work_); }

void Sandbox::write(const std::string& file, std::string_view text) const {
  write_file(work_ / to_path(file), text, text.starts_with("#!") ? FileMode::program : FileMode::data);
}

Outcome Sandbox::run_script(const fs::path& script) const {
  static const auto runner = make_process_runner(1);
  return runner->run({.words = {"bash", "-e", path_text(script)},
                      .environment = {{"BUILDPROBE", path_text(binary_dir() / "buildprobe")},
                                      {"BUILDPROBE_TOOLS", path_text(tools_dir())},
                                      {"BUILDPROBE_TEST_FOLDER", path_text(root_.path())}},
                      .timeout = std::chrono::minutes(9)});
}

std::string Sandbox::sh(const std::string& commands) const {
  const fs::path script = root_.path() / "commands.sh";
  write_file(script,
             ". " + quote_shell(path_text(source_dir() / "tests/system/prelude.bash")) + "\n" + commands + "\n");
  Outcome outcome = run_script(script);
  if (!outcome.succeeded())
    throw std::runtime_error(transcript(outcome));
  return std::move(outcome.output);
}

std::string transcript(const Outcome& outcome) {
  return shortened(outcome.output) + shortened(outcome.errors) + "The script " + ending(outcome) + ".\n";
}

void report_skip(const std::string& reason) { std::printf("test-skipped: %s\n", reason.c_str()); }

bool have_tool(const std::string& tool) {
  if (find_program(tool) || fs::exists(tools_dir() / "bin" / tool))
    return true;
  if (environment_variable("BUILDPROBE_NO_SKIPS"))
    FAIL("this machine lacks " << tool);
  report_skip("this machine lacks " + tool);
  return false;
}

} // namespace buildprobe::test
