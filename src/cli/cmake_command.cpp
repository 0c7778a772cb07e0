#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "format/json.hpp"
#include "frontends/cmake/intercept/check_list.hpp"
#include "frontends/cmake/intercept/verify.hpp"

namespace buildprobe {
namespace {

using Differences = std::optional<std::vector<cmake::Difference>>;

cmake::ConfigureOptions configure_options(const Arguments& arguments) {
  cmake::ConfigureOptions options{.program = arguments.value("cmake").value_or("cmake"),
                                  .arguments = arguments.operands,
                                  .settings = settings_from(arguments)};
  if (const auto file = arguments.value("questions"))
    options.listed_checks = cmake::parse_check_list(read_text_file(to_path(*file)), *file);
  if (arguments.has("json"))
    options.on_output = [](const std::string& text) { print(Stream::diagnostics, text); };
  return options;
}

void print_configure_json(const cmake::Configured& configured, const Differences& differences, long long milliseconds) {
  const auto& tally = configured.tally;
  const auto number = [](long long value) { return Json{value}; };
  Json::Array rows;
  for (const auto& difference : differences.value_or(std::vector<cmake::Difference>{}))
    rows.push_back({Json::Object{
        {"what", {difference.what}}, {"accelerated", {difference.accelerated}}, {"plain", {difference.plain}}}});
  print_raw(json_text({Json::Object{{"format", number(1)},
                                    {"status", number(configured.status)},
                                    {"plain_because", configured.declined.empty() ? Json{} : Json{configured.declined}},
                                    {"answered", number(tally.answered())},
                                    {"from_cache", number(tally.from_cache)},
                                    {"batched", number(tally.batched)},
                                    {"compiled", number(tally.compiled)},
                                    {"passed_on", number(tally.passed_on)},
                                    {"seconds", {static_cast<double>(milliseconds) / 1000}},
                                    {"differences", differences ? Json{rows} : Json{}}}}));
}

void print_configure_summary(const cmake::Tally& tally, const Differences& differences, long long milliseconds) {
  std::string verdict;
  if (differences) {
    for (const auto& difference : *differences)
      print(Stream::results,
            "differs: " + difference.what + "\n  buildprobe: " + difference.accelerated +
                "\n  plain:      " + difference.plain + "\n",
            Style::bad);
    verdict = differences->empty()
                  ? "; a plain configure gives the same"
                  : "; " + std::to_string(differences->size()) +
                        (differences->size() == 1 ? " value differs" : " values differ") + " from a plain configure";
  }
  print(Stream::results, "buildprobe: " + std::to_string(tally.answered()) +
                             (tally.answered() == 1 ? " check" : " checks") + " answered (" +
                             std::to_string(tally.from_cache) + " from the cache), " + std::to_string(tally.passed_on) +
                             " passed on to CMake, " + std::to_string(milliseconds / 1000) + "." +
                             std::to_string(milliseconds % 1000 / 100) + " s" + verdict + "\n");
}

int run_cmake_command(const Arguments& arguments) {
  if (arguments.operands.empty())
    throw InputError("cmake needs CMake's arguments, as in: buildprobe cmake -- -S . -B build");
  const auto start = std::chrono::steady_clock::now();
  const auto options = configure_options(arguments);
  const auto configured = cmake::configure(options);
  const auto milliseconds =
      std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start).count();

  if (!configured.declined.empty())
    print(Stream::diagnostics, "note: this was a plain configure: " + configured.declined + "\n", Style::caution);
  const bool intercepted = !configured.build_folder.empty();
  for (const std::string option : {"save-questions", "verify"})
    if (arguments.has(option) && !intercepted)
      print(Stream::diagnostics, "note: --" + option + " did nothing, since no check was intercepted\n",
            Style::caution);
  if (const auto file = arguments.value("save-questions"); file && intercepted && configured.status == 0) {
    if (configured.checks.empty())
      print(Stream::diagnostics,
            "note: no check was asked, so " + *file + " is left as it is; configure an empty build folder\n",
            Style::caution);
    else
      replace_file(fs::absolute(to_path(*file)), cmake::format_check_list(configured.checks));
  }
  Differences differences;
  if (arguments.has("verify") && intercepted)
    differences = cmake::verify(options, configured);

  if (arguments.has("json"))
    print_configure_json(configured, differences, milliseconds);
  else if (configured.configures)
    print_configure_summary(configured.tally, differences, milliseconds);
  return configured.status == 0 && differences && !differences->empty() ? exit_status::negative : configured.status;
}

} // namespace

CommandSpec cmake_command() {
  return {.name = "cmake",
          .operands = "-- CMAKE_ARGS...",
          .summary = "Configure an unmodified CMake project, faster",
          .details =
              "Runs CMake once with your arguments, and answers its try_compile and try_run calls from the cache\n"
              "or in batches. The answers are CMake's own, also where they mislead: 'buildprobe doctor\n"
              "--build-dir' looks for those. The exit status is CMake's, or 1 if --verify finds a difference.",
          .examples = {"buildprobe cmake -- -S . -B build -G Ninja", "buildprobe cmake --verify -- --preset release",
                       "buildprobe cmake --questions ci/checks.txt -- -S . -B build"},
          .options = {{"verify", "", "Also configure plainly in a scratch folder, and report each difference"},
                      {"questions", "FILE", "Start at once on the checks that this file lists"},
                      {"save-questions", "FILE", "Write the project's checks, without answers, to this file"},
                      {"cmake", "PROGRAM", "The CMake to run (default: cmake on PATH)"}},
          .run = run_cmake_command};
}

} // namespace buildprobe
