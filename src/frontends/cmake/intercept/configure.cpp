// Runs CMake once, with a script of ours that redefines try_compile and try_run, and serves that script until CMake
// ends. A compiler wrapper would be simpler, but it would see each check only after CMake has generated its test
// project and started a build tool, which is most of a check's time.
//
// Whatever goes wrong on our side, CMake must finish by itself with its own answers. Where our script being there at
// all has changed what the project does, CMake is ended before it saves anything, and started again without it.
#include "frontends/cmake/intercept/configure.hpp"

#include "base/builtin_files.hpp"
#include "base/format.hpp"
#include "base/quote.hpp"
#include "frontends/cmake/check_kinds.hpp"
#include "frontends/cmake/intercept/answerer.hpp"
#include "frontends/cmake/intercept/checks_log.hpp"
#include "frontends/cmake/intercept/configure_log.hpp"
#include "frontends/cmake/intercept/hook.hpp"
#include "frontends/cmake/intercept/recipe_key.hpp"
#include "frontends/cmake/intercept/scratch.hpp"

#include <algorithm>
#include <future>

namespace buildprobe::cmake {
namespace {

/// CMake exited in the middle of a call, as it does on an error.
struct CMakeEnded : std::exception {};

bool asks_to_configure(const Words& arguments) {
  if (arguments.empty() || is_one_of(arguments[0], {"--build", "--install", "--open", "--workflow", "-E"}))
    return false;
  return std::none_of(arguments.begin(), arguments.end(), [](const std::string& word) {
    return is_one_of(word, {"-P", "-N", "-h", "-H", "-help", "-usage", "-version", "--find-package"}) ||
           starts_with_any(word, {"--help", "--version", "--list-presets", "--system-information"});
  });
}

std::string reason_to_decline(const Words& arguments) {
  if (!Channel::available())
    return "checks are not intercepted on Windows";
  for (const auto& word : arguments)
    if (starts_with_any(word, {"--debug-trycompile", "--warn-uninitialized", "--trace", "--debugger"}))
      return word + " would show buildprobe's work in place of CMake's";
  return obstacle_to_hook(likely_source_folder(arguments));
}

void write_scripts(const fs::path& exchange) {
  if (!has_room(exchange))
    throw SystemError(lack_of_room);
  const std::map<std::string, std::string> settings = {
      {"intercept.cmake", "set(_buildprobe_session " + quote_cmake(path_text(exchange)) +
                              ")\nset(_buildprobe_variables " + quote_cmake_list(reported_variables()) +
                              ")\nset(_buildprobe_policies " + quote_cmake_list(reported_policies()) + ")\n"},
      {"record.cmake", "set(_buildprobe_recorder " + quote_cmake(recorder_command(exchange)) + ")\n"}};
  for (const auto& file : builtin_files())
    if (file.path.starts_with("data/cmake/")) {
      const auto name = path_text(to_path(file.path).filename());
      const std::string head = settings.contains(name) ? settings.at(name) : "";
      write_file(exchange / name, head + std::string(file.content));
    }
}

int run_cmake(const ConfigureOptions& options, const Words& arguments) {
  const auto outcome = make_process_runner(1)->run({.words = concat({options.program}, arguments),
                                                    .timeout = configure_deadline,
                                                    .passes_through = !options.on_output});
  if (outcome.end == Outcome::End::not_started)
    throw SystemError("cannot run " + options.program + ": " + outcome.errors);
  if (options.on_output)
    options.on_output(outcome.output + outcome.errors);
  constexpr int signal_offset = 128; // As a shell reports it.
  return outcome.end == Outcome::End::exited ? outcome.code : signal_offset + outcome.code;
}

ConfigureSetup make_setup(const fs::path& exchange, const Request& opening) {
  const auto source = to_path(opening["CMAKE_SOURCE_DIR"]);
  Words extra_files;
  const auto named = opening["CMAKE_TOOLCHAIN_FILE"] + ";" + opening["CMAKE_PROJECT_TOP_LEVEL_INCLUDES"];
  for (const auto file : split(named, ';'))
    extra_files.push_back(path_text(source / to_path(file)));
  ConfigureSetup setup{exchange,
                       {path_text(source), opening["CMAKE_BINARY_DIR"]},
                       scan_project(source, extra_files),
                       watched_environment()};
  append_new(setup.watched, setup.scan.environment);
  std::erase_if(setup.watched, [](const std::string& name) {
    return has_word(locale_environment(), name) || name.starts_with("PKG_CONFIG");
  });
  return setup;
}

/// Our side of one configure.
class Interception {
public:
  Interception(const ConfigureOptions& options, const fs::path& exchange, Configured& result)
      : options_(options), exchange_(exchange), result_(result), runner_(make_process_runner(options.settings.jobs)) {}

  void serve(Channel& channel, const std::function<bool()>& has_ended) {
    const auto opening = channel.receive(has_ended);
    if (!opening)
      return;
    if (const std::string reason = obstacle_to_hook(*opening, options_.arguments); !reason.empty())
      return abandon(channel, reason);
    auto setup = make_setup(exchange_, *opening);
    if (!setup.scan.hidden_in.empty()) {
      result_.declined = format_text("a check in {} {}", setup.scan.hidden_in, names_hidden_variable);
      return;
    }
    if (opening->is_on("redefined") || !setup.scan.redefined_in.empty()) {
      const std::string who = setup.scan.redefined_in.empty() ? "the project" : setup.scan.redefined_in;
      result_.declined = who + redefines;
      return;
    }
    channel.reply("accepted;" + join(concat(setup.watched, locale_environment()), ";"));

    result_.source_folder = (*opening)["CMAKE_SOURCE_DIR"];
    result_.build_folder = setup.folders.build;
    result_.earlier_cache = read_file(to_path(setup.folders.build) / "CMakeCache.txt").value_or("");
    invoker_.emplace(*runner_, options_.settings);
    history_.emplace(invoker_->store(), setup.folders, exchange_ / "stage", options_.listed_checks);
    const auto run_in_cmake = [&](const std::string& code, const Words& variables) {
      channel.reply(reporting_code(code, variables));
      auto report = channel.receive(has_ended);
      if (!report || (*report)["kind"] == "call")
        throw CMakeEnded();
      return std::move(*report);
    };
    Answerer answerer(*invoker_, std::move(setup), *history_, result_.journal, log_events_, run_in_cmake);
    while (const auto request = channel.receive(has_ended)) {
      if (request->is_on("redefined")) {
        result_.declined = "the project" + std::string(redefines);
        return;
      }
      if (const std::string name = hidden_variable_of(*request); !name.empty())
        return abandon(channel, format_text("a check {}, {}", names_hidden_variable, name));
      // CMake's own compilers need what is left more than we do.
      if (!has_room(exchange_))
        throw SystemError(lack_of_room);
      answerer.serve(*request, [&](const std::string& code) { channel.reply(code); });
    }
  }

  /// Whether CMake was told to end, and must be started again.
  bool abandoned() const { return abandoned_; }

  void write_results() {
    if (!history_)
      return;
    result_.checks = history_->save(result_.status == 0 && result_.declined.empty());
    const auto folder = to_path(result_.build_folder) / "CMakeFiles" / "buildprobe";
    if (!result_.journal.entries.empty())
      write_file(folder / "checks.log",
                 replace_all(checks_log(result_.journal), build_folder_placeholder, result_.build_folder));
    append_events(folder.parent_path() / "CMakeConfigureLog.yaml", log_events_.configure_log);
    append_events(to_path(result_.build_folder + journal_in_folder), log_events_.journal);
  }

private:
  static constexpr const char* redefines = " redefines try_compile or try_run";
  static constexpr const char* names_hidden_variable = "names a variable of the function that calls it";

  void append_events(const fs::path& log, const std::string& events) const {
    if (!events.empty())
      replace_file(log, read_file(log).value_or("") +
                            replace_all(log_document(events), build_folder_placeholder, result_.build_folder));
  }

  void abandon(Channel& channel, const std::string& reason) {
    channel.reply(abandoning_code());
    result_.declined = reason;
    abandoned_ = true;
  }

  const ConfigureOptions& options_;
  fs::path exchange_;
  Configured& result_;
  std::unique_ptr<CommandRunner> runner_;
  std::optional<Invoker> invoker_;
  LogEvents log_events_;
  std::optional<History> history_;
  bool abandoned_ = false;
};

/// The target of a link that CMake made in the exchange folder; empty if it made none.
fs::path link_target(const fs::path& link) {
  std::error_code ignored;
  return fs::read_symlink(link, ignored);
}

/// Returns whether the configure was carried out. If not, `result.declined` says why.
bool configure_with_interception(const ConfigureOptions& options, const fs::path& exchange, Configured& result) {
  Interception interception(options, exchange, result);
  // Destroyed after the channel, since CMake cannot end while it waits for us.
  std::future<int> status;
  try {
    Channel channel(exchange);
    status = std::async(std::launch::async, run_cmake, std::cref(options),
                        concat(options.arguments, {"-C", path_text(exchange / "inject.cmake")}));
    interception.serve(channel, [&] { return status.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  } catch (const CMakeEnded&) {
    // CMake has said why.
  } catch (const std::runtime_error& error) {
    result.declined = error.what();
  }
  if (!status.valid())
    return false;
  result.status = status.get();
  std::error_code ignored;
  fs::remove_all(link_target(mailbox_of(exchange)), ignored);
  if (interception.abandoned())
    return false;
  if (result.declined.empty() && result.build_folder.empty() && result.status == 0) {
    result.declined = path_text(link_target(exchange / "declined"));
    if (result.declined.empty())
      result.declined = "CMake did not load buildprobe's script, as when a preset sets CMAKE_PROJECT_INCLUDE_BEFORE";
  }
  try {
    interception.write_results();
  } catch (const std::runtime_error&) {
    // A log that cannot be written does not change what CMake did.
  }
  return true;
}

} // namespace

Configured configure(const ConfigureOptions& options) {
  Configured result{.configures = asks_to_configure(options.arguments)};
  if (result.configures)
    result.declined = reason_to_decline(options.arguments);
  std::optional<ScratchFolder> exchange;
  if (result.configures && result.declined.empty()) {
    try {
      write_scripts(exchange.emplace().path());
    } catch (const SystemError& error) {
      result.declined = error.what();
    }
  }
  if (exchange && result.declined.empty() && configure_with_interception(options, exchange->path(), result))
    return result;
  exchange.reset();
  result = {.configures = result.configures, .declined = result.declined};
  result.status = run_cmake(options, options.arguments);
  return result;
}

} // namespace buildprobe::cmake
