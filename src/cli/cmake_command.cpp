#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/session.hpp"
#include "cli/terminal.hpp"
#include "diagnose/wording.hpp"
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

int answered_checks(const Journal& journal) {
  return static_cast<int>(journal.entries.size()) - journal.count(Answer::Source::build_system);
}

void print_configure_json(const cmake::Configured& configured, const Differences& differences, long long milliseconds) {
  const Journal& journal = configured.journal;
  const auto number = [](long long value) { return Json{value}; };
  Json::Array rows;
  for (const auto& difference : differences.value_or(std::vector<cmake::Difference>{}))
    rows.push_back({Json::Object{
        {"what", {difference.what}}, {"accelerated", {difference.accelerated}}, {"plain", {difference.plain}}}});
  print_raw(json_text({Json::Object{{"format", number(1)},
                                    {"status", number(configured.status)},
                                    {"plain_because", configured.declined.empty() ? Json{} : Json{configured.declined}},
                                    {"answered", number(answered_checks(journal))},
                                    {"from_cache", number(journal.count(Answer::Source::cache))},
                                    {"batched", number(journal.count(Answer::Source::batch))},
                                    {"compiled", number(journal.count(Answer::Source::compiler))},
                                    {"passed_on", number(journal.count(Answer::Source::build_system))},
                                    {"seconds", {static_cast<double>(milliseconds) / 1000}},
                                    {"differences", differences ? Json{rows} : Json{}}}}));
}

std::string comparison_in_words(const Differences& differences) {
  if (!differences)
    return "";
  if (differences->empty())
    return "; a plain configure gives the same";
  const char* verb = differences->size() == 1 ? "differs" : "differ";
  return format_text("; {} {} from a plain configure", counted(differences->size(), "value"), verb);
}

void print_configure_summary(const Journal& journal, const Differences& differences, long long milliseconds) {
  for (const auto& [what, accelerated, plain] : differences.value_or(std::vector<cmake::Difference>{}))
    print(Stream::results, format_text("differs: {}\n  buildprobe: {}\n  plain:      {}\n", what, accelerated, plain),
          Style::bad);
  const long long tenths = milliseconds / 100;
  print(Stream::results, format_text("buildprobe: {} answered ({} from the cache), {} passed on to CMake, {}.{} s{}\n",
                                     counted(static_cast<std::size_t>(answered_checks(journal)), "check"),
                                     journal.count(Answer::Source::cache), journal.count(Answer::Source::build_system),
                                     tenths / 10, tenths % 10, comparison_in_words(differences)));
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
    print_configure_summary(configured.journal, differences, milliseconds);
  if (configured.status == 0 && differences && !differences->empty())
    return exit_status::negative;
  return configured.status;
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
