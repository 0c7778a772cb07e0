#include "frontends/cmake/intercept/configure.hpp"

#include "base/builtin_files.hpp"
#include "base/quote.hpp"
#include "frontends/cmake/intercept/answerer.hpp"
#include "frontends/cmake/intercept/configure_log.hpp"
#include "frontends/cmake/intercept/recipe_key.hpp"

#include <algorithm>
#include <future>

namespace buildprobe::cmake {
namespace {

/// CMake exited in the middle of a call, as it does on an error.
struct HungUp : std::exception {};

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
  return "";
}

void lay_out_session(const fs::path& session) {
  const std::map<std::string, std::string> settings = {
      {"intercept.cmake", "set(_buildprobe_session " + quote_cmake(path_text(session)) +
                              ")\nset(_buildprobe_variables " + quote_cmake_list(reported_variables()) +
                              ")\nset(_buildprobe_policies " + quote_cmake_list(reported_policies()) + ")\n"},
      {"record.cmake", "set(_buildprobe_recorder " + quote_cmake(recorder_command(session)) + ")\n"}};
  for (const auto& file : builtin_files())
    if (file.path.starts_with("data/cmake/")) {
      const auto name = path_text(to_path(file.path).filename());
      write_file(session / name, (settings.contains(name) ? settings.at(name) : "") + std::string(file.content));
    }
}

int run_cmake(const ConfigureOptions& options, const Words& arguments) {
  const auto outcome = make_process_runner(1)->run({.words = concat({options.program}, arguments),
                                                    .timeout = std::chrono::hours(24 * 7),
                                                    .passes_through = !options.on_output});
  if (outcome.end == Outcome::End::not_started)
    throw SystemError("cannot run " + options.program + ": " + outcome.errors);
  if (options.on_output)
    options.on_output(outcome.output + outcome.errors);
  return outcome.end == Outcome::End::exited ? outcome.code : 128 + outcome.code;
}

Venue make_venue(const fs::path& session, const Request& greeting) {
  const auto source = to_path(greeting["CMAKE_SOURCE_DIR"]);
  Words extra_files;
  const auto named = greeting["CMAKE_TOOLCHAIN_FILE"] + ";" + greeting["CMAKE_PROJECT_TOP_LEVEL_INCLUDES"];
  for (const auto file : split(named, ';'))
    extra_files.push_back(path_text(source / to_path(file)));
  Venue venue{session,
              {path_text(source), greeting["CMAKE_BINARY_DIR"]},
              scan_project(source, extra_files),
              watched_environment()};
  append_new(venue.watched, venue.scan.environment);
  std::erase_if(venue.watched, [](const std::string& name) {
    return has_word(locale_environment(), name) || name.starts_with("PKG_CONFIG");
  });
  return venue;
}

/// Our side of one configure.
class Conversation {
public:
  Conversation(const ConfigureOptions& options, const fs::path& session, Configured& result)
      : options_(options), session_(session), result_(result), cache_(options.settings.cache_folder) {}

  void hold(Channel& channel, const std::function<bool()>& has_ended) {
    const auto greeting = channel.receive(has_ended);
    if (!greeting)
      return;
    auto venue = make_venue(session_, *greeting);
    if (greeting->is_on("redefined") || !venue.scan.redefined_in.empty()) {
      result_.declined = (venue.scan.redefined_in.empty() ? "the project" : venue.scan.redefined_in) + redefines;
      return;
    }
    channel.reply("accepted;" + join(concat(venue.watched, locale_environment()), ";"));

    result_.source_folder = (*greeting)["CMAKE_SOURCE_DIR"];
    result_.build_folder = venue.folders.build;
    result_.earlier_cache = read_file(to_path(venue.folders.build) / "CMakeCache.txt").value_or("");
    memory_.emplace(cache_, venue.folders, session_ / "stage", options_.listed_checks);
    const auto errand = [&](const std::string& code, const Words& variables) {
      channel.reply(reporting_code(code, variables));
      auto report = channel.receive(has_ended);
      if (!report || (*report)["kind"] == "call")
        throw HungUp();
      return std::move(*report);
    };
    const auto runner = make_process_runner(options_.settings.jobs);
    Answerer answerer(*runner, options_.settings, std::move(venue), *memory_, result_.tally, errand);
    while (const auto request = channel.receive(has_ended)) {
      if (request->is_on("redefined")) {
        result_.declined = "the project" + std::string(redefines);
        return;
      }
      channel.reply(answerer.reply_to(*request));
    }
  }

  void conclude() {
    if (!memory_)
      return;
    result_.checks = memory_->save(result_.status == 0 && result_.declined.empty());
    const auto folder = to_path(result_.build_folder) / "CMakeFiles" / "buildprobe";
    if (!result_.tally.log.empty())
      write_file(folder / "checks.log", replace_all(result_.tally.log, build_folder_placeholder, result_.build_folder));
    if (const auto log = folder.parent_path() / "CMakeConfigureLog.yaml"; !result_.tally.events.empty())
      replace_file(log, read_file(log).value_or("") + replace_all(log_document(result_.tally.events),
                                                                  build_folder_placeholder, result_.build_folder));
  }

private:
  static constexpr const char* redefines = " redefines try_compile or try_run";

  const ConfigureOptions& options_;
  fs::path session_;
  Configured& result_;
  Cache cache_;
  std::optional<Memory> memory_;
};

void configure_with_interception(const ConfigureOptions& options, const fs::path& session, Configured& result) {
  Conversation conversation(options, session, result);
  // Destroyed after the channel, since CMake cannot end while it waits for us.
  std::future<int> status;
  try {
    Channel channel(session);
    status = std::async(std::launch::async, run_cmake, std::cref(options),
                        concat(options.arguments, {"-C", path_text(session / "inject.cmake")}));
    conversation.hold(channel, [&] { return status.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
  } catch (const HungUp&) {
    // CMake has said why.
  } catch (const std::runtime_error& error) {
    result.declined = error.what();
  }
  if (!status.valid())
    throw SystemError("cannot run " + options.program + ": " + result.declined);
  result.status = status.get();
  if (result.declined.empty() && result.build_folder.empty() && result.status == 0)
    result.declined =
        read_file(session / "declined").value_or("CMAKE_PROJECT_INCLUDE_BEFORE is set by a preset or a script");
  try {
    conversation.conclude();
  } catch (const SystemError&) {
    // A log that cannot be written does not change what CMake did.
  }
}

} // namespace

Configured configure(const ConfigureOptions& options) {
  Configured result{.configures = asks_to_configure(options.arguments)};
  std::optional<ScratchFolder> session;
  if (result.configures)
    result.declined = reason_to_decline(options.arguments);
  if (result.configures && result.declined.empty()) {
    try {
      lay_out_session(session.emplace().path());
    } catch (const SystemError& error) {
      result.declined = error.what();
    }
  }
  if (session && result.declined.empty())
    configure_with_interception(options, session->path(), result);
  else
    result.status = run_cmake(options, options.arguments);
  return result;
}

} // namespace buildprobe::cmake
