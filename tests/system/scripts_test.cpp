// Each script AREA/NAME.sh beside this file is the test case "AREA/NAME". They are found when the program starts, so
// adding or editing one compiles nothing. prelude.bash says how to write one.
#include "support/sandbox.hpp"

#include <algorithm>
#include <cstdio>

namespace buildprobe::test {
namespace {

constexpr int status_of_skipped_script = 77;

fs::path scripts_dir() { return source_dir() / "tests/system"; }

Words script_names() {
  Words names;
  for (const auto& entry : fs::recursive_directory_iterator(scripts_dir()))
    if (entry.path().extension() == ".sh")
      names.push_back(path_text(entry.path().lexically_relative(scripts_dir()).replace_extension()));
  std::sort(names.begin(), names.end());
  return names;
}

fs::path script_file(const std::string& name) { return scripts_dir() / to_path(name + ".sh"); }

/// Catch2 registers plain functions only, so all scripts share this one.
void run_current_script() {
  const Outcome outcome = Sandbox().run_script(script_file(Catch::getResultCapture().getCurrentTestName()));
  if (outcome.end == Outcome::End::exited && outcome.code == status_of_skipped_script) {
    report_skip(outcome.errors);
    return;
  }
  // Catch2 would wrap the lines, and with them the file and line of the failure.
  if (!outcome.succeeded())
    std::fputs(transcript(outcome).c_str(), stdout);
  REQUIRE(outcome.succeeded());
}

bool register_scripts() {
  for (const std::string& name : script_names()) {
    const bool quick = contains(read_text_file(script_file(name)), "\nquick\n");
    REGISTER_TEST_CASE(run_current_script, name, quick ? "[script][quick]" : "[script]");
  }
  return true;
}

[[maybe_unused]] const bool scripts_are_registered = register_scripts();

} // namespace
} // namespace buildprobe::test
