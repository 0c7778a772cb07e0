#include "frontends/cmake/intercept/answerer.hpp"

#include "base/hash.hpp"
#include "base/host.hpp"
#include "base/limits.hpp"
#include "checks/header_search.hpp"
#include "frontends/cmake/batches/kinds.hpp"
#include "frontends/cmake/intercept/checks_log.hpp"
#include "frontends/cmake/intercept/configure_log.hpp"
#include "frontends/cmake/intercept/output_pipe.hpp"
#include "frontends/cmake/intercept/prediction.hpp"
#include "frontends/cmake/intercept/recipe_key.hpp"
#include "frontends/cmake/intercept/scratch.hpp"
#include "model/language.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe::cmake {
namespace {

/// Far less than any installer takes, and far more than the script between two checks.
constexpr std::chrono::milliseconds longest_quiet_gap{20};

std::string environment_field(const Request& request, const std::string& name) { return request["ENV{" + name + "}"]; }

/// The invoker runs compilers in the C locale, and CMake in the user's.
bool uses_c_locale(const Request& request) {
  for (const auto& name : locale_environment())
    if (const auto value = environment_field(request, name); name == "LC_ALL" && !value.empty())
      return is_one_of(value, {"C", "POSIX"});
    else if (!is_one_of(value, {"", "C", "POSIX"}))
      return false;
  return true;
}

bool is_system_path(std::string_view path, const Folders& folders) {
  return starts_with_any(path, {"/usr/", "/bin/", "/lib/", "/opt/", "/nix/store/", "/Library/", "/Applications/"}) &&
         !contains_any(path, {folders.source, folders.build});
}

/// Whether the check can read nothing that a configure is likely to write.
bool sees_only_the_system(const Check& check, const Folders& folders) {
  Words words = concat(concat(check.compiler.launcher, check.compiler.program), check.all_flags());
  for (const VariableUse use : {VariableUse::include_folders, VariableUse::library_folders, VariableUse::tool_folders})
    for (const std::string& name : tool_variables(use))
      if (const std::optional<std::string> value = check.compiler.context.environment.get(name))
        append(words, split_search_path(*value));
  const auto is_elsewhere = [&](const std::string& word) {
    const auto slash = word.find('/');
    return slash != std::string::npos && !is_system_path(word.substr(slash), folders);
  };
  return check.compile.path.empty() && !contains_any(check.compile.code, {"\"/", "</", ".."}) &&
         std::none_of(words.begin(), words.end(), is_elsewhere);
}

/// As try_run hands it over.
std::string captured_text(OutputPipe& pipe) { return replace_all(pipe.finish(), std::string(1, '\0'), " "); }

/// Whether execute_process says that a signal ended the program. All else may mean that we failed to have it started.
bool is_own_crash(std::string_view status) {
  return is_one_of(status, {"Segmentation fault", "Illegal instruction", "Bus error", "Floating-point exception",
                            "Subprocess aborted"});
}

/// Messages are cut at a limit, and may have lost escape sequences and paths since.
bool may_be_cut(const Answer& answer) {
  return std::max(answer.compile_messages.size(), answer.link_messages.size()) > max_captured_output / 8;
}

/// What CMake's own command does to the file system, besides its scratch files.
void leave_files(const Call& call, const Answer& answer) {
  if (answer.builds && call.has("COPY_FILE"))
    replace_file(to_path(call.value("COPY_FILE")), answer.program, FileMode::program);
  if (call.has("WORKING_DIRECTORY"))
    fs::create_directories(to_path(call.value("WORKING_DIRECTORY")));
}

void empty_scratch_folder(const Call& call) {
  if (call.binary_folder.empty())
    return;
  const auto folder = to_path(call.binary_folder) / "CMakeFiles" / "CMakeTmp";
  std::error_code ignored;
  fs::create_directories(folder, ignored);
  for (const auto& entry : fs::directory_iterator(folder, ignored))
    fs::remove_all(entry.path(), ignored);
}

} // namespace

Answerer::Answerer(Invoker& invoker, ConfigureSetup setup, History& history, Journal& journal, LogEvents& log_events,
                   RunInCMake run_in_cmake)
    : invoker_(invoker), setup_(std::move(setup)), history_(history), journal_(journal), log_events_(log_events),
      run_in_cmake_(std::move(run_in_cmake)),
      recipes_(invoker.store(), setup_.exchange, setup_.folders.build, run_in_cmake_) {}

void Answerer::serve(const Request& request, const std::function<void(const std::string&)>& reply) {
  files_may_have_changed_ |= std::chrono::steady_clock::now() - last_reply_ > longest_quiet_gap;
  std::optional<Answered> answered;
  try {
    answered.emplace(answer_call(request));
    last_reply_ = std::chrono::steady_clock::now();
  } catch (const std::runtime_error& reason) {
    // That includes a full disk or a vanished compiler, which CMake then reports in its own way.
    const char* result_argument = request["command"] == "try_run" ? "1" : "0";
    journal_.add_unknown(request[result_argument], reason.what());
  }
  reply(answered ? answered->code : passing_on_code());

  // CMake goes on meanwhile. The first call to name a compiler is mostly its test of it, which was just passed on.
  if (answered)
    record(answered->asked, std::move(answered->answer), answered->run);
  else if (prefetcher_)
    history_.start_for_new_compilers(request, context_, *prefetcher_);
}

Answerer::Answered Answerer::answer_call(const Request& request) {
  follow_environment(request);
  Asked asked = understand(request);
  history_.start_for_new_compilers(request, context_, *prefetcher_);
  const Call& call = asked.call;
  notice_changed_files(asked.check);
  history_.start_for_recipe(request, asked.project, asked.recipe, context_, *prefetcher_);
  Answer answer = find_answer(asked);
  // check_type_size only searches its program for strings.
  if (asked.project.kind != CheckKind::type_size && names_scratch_file(answer.program))
    throw NotUnderstood("its program names a file in the folder where it was built");

  std::string output;
  if (asked.check.output_use == OutputUse::always)
    output = answer.compile_messages;
  else if (!call.build_output_variable().empty() && answer.builds)
    output = transcript_of_success(asked.recipe, call, asked.project, answer.compile_messages, answer.link_messages);
  else if (!call.build_output_variable().empty())
    output = describe_build(asked.check, answer, asked.project.name);
  leave_files(call, answer);
  std::optional<RunResult> run;
  if (call.runs() && answer.builds)
    run = run_program(asked, answer);
  // Stores the answer while its source is still there.
  if (!asked.project.path.empty() && answer.source == Answer::Source::compiler)
    prefetcher_->refresh();
  empty_scratch_folder(call);

  std::string code = result_code(call, request, answer.builds,
                                 replace_all(output, build_folder_placeholder, setup_.folders.build), run);
  return {std::move(asked), std::move(answer), std::move(run), std::move(code)};
}

Answerer::Asked Answerer::understand(const Request& request) {
  Call call = parse_call(request);
  TestProject project = describe_test_project(call, request, setup_.folders);
  const Recipe& recipe = recipes_.recipe_for(call, project, request, recipe_environment_);
  Check check = make_check(recipe, project, setup_.folders, context_);
  check.name = call.result_variable;
  // CMake would build in this folder, where the project may have put files.
  if (!call.binary_folder.empty())
    require_no_paths_from(call.binary_folder + "/CMakeFiles/CMakeTmp", check.all_flags());
  return {request, std::move(call), std::move(project), recipe, std::move(check)};
}

/// Each call brings the variables that are known to matter. When one has changed, all of CMake's are fetched.
void Answerer::follow_environment(const Request& request) {
  Words values;
  for (const auto& name : setup_.watched)
    values.push_back(environment_field(request, name));
  if (prefetcher_ && values == watched_values_)
    return;
  if (prefetcher_) {
    prefetcher_.reset();
    history_.start_over();
    files_may_have_changed_ = true;
  }
  const auto listing = setup_.exchange / "environment";
  if (run_in_cmake_(listing_environment_code(listing), {"_buildprobe_status"})["_buildprobe_status"] != "0")
    throw NotUnderstood("CMake's environment could not be listed");
  const Environment::Variables variables = parse_environment(read_file(listing).value_or(""));
  recipe_environment_.clear();
  for (const auto& [name, value] : variables)
    if (name.starts_with("CMAKE_") || has_word(setup_.watched, name))
      append(recipe_environment_, {name, value});
  watched_values_ = values;
  context_ = {context_.absolute_folder(), Environment(variables)};
  prefetcher_.emplace(invoker_, batch_kinds());
}

/// Looking at every known file takes longer than all else in a warm check. For a check that comes straight
/// after another, the system's folders are left out.
void Answerer::notice_changed_files(const Check& check) {
  if (std::exchange(files_may_have_changed_, false))
    prefetcher_->refresh();
  else if (!sees_only_the_system(check, setup_.folders))
    prefetcher_->refresh([&](std::string_view path) { return is_system_path(path, setup_.folders); });
}

void Answerer::guess_ahead(const Asked& asked) {
  if (prefetcher_->knows(asked.check))
    return;
  // A variable that receives one answer after another is a wrapper's own, and tells nothing of the project's call.
  const std::string& variable = asked.call.result_variable;
  const bool is_reused = std::any_of(journal_.entries.begin(), journal_.entries.end(),
                                     [&](const auto& entry) { return entry.check.name == variable; });
  const auto find_absent = [&](const Words& headers) { return absent_headers(invoker_, asked.check, headers); };
  prefetcher_->guess(asked.check, [&](std::size_t most) {
    std::vector<Check> following;
    for (const auto& guess : predict_checks(asked.project, is_reused ? "" : variable, setup_.scan, find_absent)) {
      if (following.size() == most)
        break;
      try {
        following.push_back(make_check(asked.recipe, guess, setup_.folders, context_));
      } catch (const NotUnderstood&) {
        continue;
      }
    }
    return following;
  });
}

/// Makes the check's `output_use` `always` if it turns out that only CMake's own output will do.
Answer Answerer::find_answer(Asked& asked) {
  Check& check = asked.check;
  std::optional<Answer> answer;
  if (check.output_use != OutputUse::always) {
    guess_ahead(asked);
    answer = prefetcher_->answer(check);
    if (!answer)
      throw NotUnderstood("a tool crashed, took too long or wrote no file");
    if (answer->source != Answer::Source::cache && !has_room(setup_.exchange))
      throw NotUnderstood(lack_of_room);
    // The project's pattern must meet all the messages, in the user's language.
    if (check.output_use == OutputUse::on_success && answer->builds && !answer->is_silent() &&
        (!uses_c_locale(asked.request) || may_be_cut(*answer)))
      check.output_use = OutputUse::always;
  }
  // Before CMake's own build removes the files of its scratch folder.
  const auto remembered = history_.to_remember(asked.project, check, invoker_);
  if (check.output_use == OutputUse::always)
    answer = answer_with_output(asked);
  // Preparing a failure whose output is read would gain nothing, since CMake has to build it again.
  if (remembered && (answer->builds || asked.project.output_use != OutputUse::always))
    history_.note_asked(*remembered);
  return std::move(*answer);
}

/// The output of a build that succeeds without a message is the recipe's. Any other only CMake's own build can give,
/// whose answer is then kept like the rest.
Answer Answerer::answer_with_output(const Asked& asked) {
  const auto& [request, call, project, recipe, check] = asked;
  const auto portable = [&](std::string text) {
    for (const char* after : {"/", " "})
      text = replace_all(text, setup_.folders.build + after, std::string(build_folder_placeholder) + after);
    return text;
  };
  Hasher key;
  key.add(portable(recipe.transcript)).add(call.source_name).add(portable(call.source_path));
  key.add(portable(call.binary_folder + "/")).add(project.keeps_program ? "kept" : "");
  for (const auto& name : locale_environment())
    key.add(environment_field(request, name));
  auto known = prefetcher_->answer(check);
  if (known && known->output_key == key.digest())
    return *known;
  if (known && known->builds && known->is_silent() && has_exact_transcript(call, project) &&
      (check.links() || !project.keeps_program)) {
    known->compile_messages = transcript_of_success(recipe, call, project, "", "");
    return *known;
  }

  const auto copy = project.keeps_program ? std::optional(mailbox_of(setup_.exchange) / "program") : std::nullopt;
  if (copy)
    fs::remove(*copy);
  const auto report =
      run_in_cmake_(as_caller_code(own_build_code(call, copy)), {"_buildprobe_built", "_buildprobe_output"});
  const auto& output = report["_buildprobe_output"];
  const bool builds = report.is_on("_buildprobe_built");
  Answer answer{.builds = builds,
                .compiles = builds,
                .compile_messages = portable(output),
                .source = Answer::Source::build_system,
                .output_key = key.digest()};
  if (builds && copy)
    answer.program = read_file(*copy).value_or("");
  if (builds && copy && answer.program.empty())
    throw NotUnderstood("its build made no program");
  if (builds || (!shows_tool_fault(output) && !shows_stopped_build(output)))
    prefetcher_->keep(check, answer);
  return answer;
}

/// CMake starts the program, so that it gets CMake's environment, emulator and working folder.
RunResult Answerer::run_program(const Asked& asked, const Answer& answer) {
  const Call& call = asked.call;
  // Where CMake puts its own, since the temporary folder may forbid running programs.
  const auto folder = to_path(setup_.folders.build) / "CMakeFiles" / "CMakeScratch" / "TryCompile-000000";
  const auto program = folder / ("cmTC_00000" + program_suffix(asked.recipe));
  const bool split = call.has("RUN_OUTPUT_STDOUT_VARIABLE") || call.has("RUN_OUTPUT_STDERR_VARIABLE");
  OutputPipe output(setup_.exchange / "output");
  std::optional<OutputPipe> errors;
  if (split)
    errors.emplace(setup_.exchange / "errors");
  replace_file(program, answer.program, FileMode::program);
  const std::string code = running_code(call, program, output.path(), errors ? errors->path() : output.path());
  RunResult result{run_in_cmake_(code, {"_buildprobe_status"})["_buildprobe_status"], captured_text(output)};
  if (errors)
    result.errors = captured_text(*errors);
  fs::remove_all(folder);

  const bool is_read = call.has("OUTPUT_VARIABLE") || call.has("RUN_OUTPUT_VARIABLE") || split;
  if (!parse_integer(result.status)) {
    // CMake adds its own words for the fault to the output.
    if (is_read || !is_own_crash(result.status))
      throw NotUnderstood("its program ended with: " + result.status);
    result.status = "FAILED_TO_RUN";
  }
  if (is_read && contains(result.output + result.errors, source_name(asked.project.language)))
    throw NotUnderstood("its program prints the name of its source");
  return result;
}

void Answerer::record(Asked& asked, Answer answer, const std::optional<RunResult>& run) {
  const TestProject& project = asked.project;
  const std::string& source = project.path.empty() ? project.name : project.path;
  const auto event_with = [&](const std::string& output) {
    return log_event(asked.call, project, asked.request, answer.builds, output,
                     run ? std::optional(run->status) : std::nullopt);
  };
  log_events_.journal += event_with(describe_whole_build(asked.check, answer, source));
  // CMake logs what it builds itself.
  if (answer.source != Answer::Source::build_system && is_logged_by_cmake(asked.call, asked.request)) {
    const bool has_transcript = asked.check.output_use == OutputUse::always;
    log_events_.configure_log +=
        event_with(has_transcript ? answer.compile_messages : describe_build(asked.check, answer, source));
  }
  answer.program.clear();
  const bool passed = answer.builds && (!run || run->status == "0");
  journal_.entries.push_back({std::move(asked.check), std::move(answer), passed});
}

} // namespace buildprobe::cmake
