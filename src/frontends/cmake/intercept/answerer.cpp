#include "frontends/cmake/intercept/answerer.hpp"

#include "base/hash.hpp"
#include "base/quote.hpp"
#include "checks/staging.hpp"
#include "frontends/cmake/intercept/configure_log.hpp"
#include "frontends/cmake/intercept/prediction.hpp"
#include "frontends/cmake/intercept/recipe_key.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>
#include <utility>

namespace buildprobe::cmake {
namespace {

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

Words flags_of(const Build& build) {
  return concat(build.compile.flags, build.link ? concat(build.link->flags, build.link->link_flags) : Words{});
}

bool is_system_path(std::string_view path, const Folders& folders) {
  return starts_with_any(path, {"/usr/", "/bin/", "/lib/", "/opt/", "/nix/store/", "/Library/", "/Applications/"}) &&
         !contains_any(path, {folders.source, folders.build});
}

bool sees_only_the_system(const Build& build, const Request& request, const Venue& venue) {
  auto words = concat(concat(build.compiler.launcher, build.compiler.program), flags_of(build));
  for (const auto* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH"})
    for (const auto value = environment_field(request, name); const auto folder : split(value, ':'))
      words.emplace_back(folder);
  const auto is_elsewhere = [&](const std::string& word) {
    const auto slash = word.find('/');
    return slash != std::string::npos && !is_system_path(word.substr(slash), venue.folders);
  };
  return build.compile.path.empty() && !contains_any(build.compile.code, {"\"/", "</", ".."}) &&
         std::none_of(words.begin(), words.end(), is_elsewhere);
}

std::string captured_text(const fs::path& file) {
  return replace_all(read_file(file).value_or(""), std::string(1, '\0'), " ");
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

Answerer::Answerer(CommandRunner& runner, Settings settings, Venue venue, Memory& memory, Tally& tally, Errand errand)
    : runner_(runner), settings_(std::move(settings)), venue_(std::move(venue)), memory_(memory), tally_(tally),
      errand_(std::move(errand)) {}

std::string Answerer::reply_to(const Request& request) {
  // Far less than any installer takes, and far more than the script between two checks.
  files_may_have_changed_ |= std::chrono::steady_clock::now() - last_reply_ > std::chrono::milliseconds(20);
  try {
    auto code = answer_call(request);
    last_reply_ = std::chrono::steady_clock::now();
    return code;
  } catch (const std::runtime_error& reason) {
    // That includes a full disk or a vanished compiler, which CMake then reports in its own way.
    tally_.add_passed_on(request[request["command"] == "try_run" ? "1" : "0"], reason.what());
    return passing_on_code();
  }
}

std::string Answerer::answer_call(const Request& request) {
  follow_environment(request);
  memory_.meet_compilers(request, shop_->solver);
  const auto call = parse_call(request);
  const auto check = make_check(call, request, venue_.folders);
  const auto& recipe = recipe_for(call, check, request);
  auto build = make_build(recipe, check);
  // CMake would build in this folder, where the project may have put files.
  if (!call.binary_folder.empty())
    require_no_paths_from(call.binary_folder + "/CMakeFiles/CMakeTmp", flags_of(build));
  // The name of the object is in a static library.
  if (!build.link && check.keeps_program)
    build.output_use = OutputUse::always;
  mark_if_movable(build, check, venue_.folders);

  notice_changed_files(build, request);
  memory_.meet_recipe(request, check, recipe, shop_->solver);
  std::optional<Answer> answer;
  if (build.output_use != OutputUse::always) {
    guess_ahead(call, check, recipe, build);
    answer = shop_->solver.answer(build);
    if (!answer)
      throw NotUnderstood("a tool crashed or took too long");
    if (build.output_use == OutputUse::on_success && answer->builds && !answer->is_silent() && !uses_c_locale(request))
      build.output_use = OutputUse::always;
  }
  // Before CMake's own build removes the files of its scratch folder.
  const auto remembered = memory_.to_remember(check, build, shop_->invoker);
  if (build.output_use == OutputUse::always)
    answer = answer_with_output(call, check, recipe, request, build);
  if (remembered && (answer->builds || check.output_use != OutputUse::always))
    memory_.note_asked(*remembered);

  std::string output;
  if (build.output_use == OutputUse::always)
    output = answer->compile_messages;
  else if (!call.build_output_variable().empty())
    output = answer->builds
                 ? transcript_of_success(recipe, call, check, answer->compile_messages, answer->link_messages)
                 : describe_build(build, *answer, check.name);
  leave_files(call, *answer);
  std::optional<RunResult> run;
  if (call.runs() && answer->builds)
    run = run_program(call, build, *answer);
  // Stores the answer while its source is still there.
  if (!check.path.empty() && answer->source == Answer::Source::compiler)
    shop_->solver.refresh();
  empty_scratch_folder(call);
  if (answer->source != Answer::Source::cmake)
    tally_.events += log_event(call, check, request, answer->builds,
                               build.output_use == OutputUse::always
                                   ? output
                                   : describe_build(build, *answer, check.path.empty() ? check.name : check.path),
                               run ? std::optional(run->status) : std::nullopt);
  tally_.add_answer(call.result_variable, build, *answer);
  return result_code(call, request, answer->builds, replace_all(output, build_folder_placeholder, venue_.folders.build),
                     run);
}

/// Looking at every known file takes longer than all else in a warm check. For a check that comes straight
/// after another, the system's folders are left out.
void Answerer::notice_changed_files(const Build& build, const Request& request) {
  if (std::exchange(files_may_have_changed_, false))
    shop_->solver.refresh();
  else if (!sees_only_the_system(build, request, venue_))
    shop_->solver.refresh([&](std::string_view path) { return is_system_path(path, venue_.folders); });
}

void Answerer::follow_environment(const Request& request) {
  Words values;
  for (const auto& name : venue_.watched)
    values.push_back(environment_field(request, name));
  if (shop_ && values == watched_values_)
    return;
  shop_.reset();
  const auto listing = venue_.session / "environment";
  if (errand_(listing_environment_code(listing), {"_buildprobe_status"})["_buildprobe_status"] != "0")
    throw NotUnderstood("CMake's environment could not be listed");
  const auto environment = parse_environment(read_file(listing).value_or(""));
  recipe_environment_.clear();
  for (const auto& [name, value] : environment)
    if (name.starts_with("CMAKE_") || has_word(venue_.watched, name))
      append(recipe_environment_, {name, value});
  watched_values_ = values;
  if (!recipes_.empty())
    memory_.start_over();
  shop_ = std::make_unique<Shop>(environment, runner_, settings_);
}

const Recipe& Answerer::recipe_for(const Call& call, const Check& check, const Request& request) {
  const auto key = recipe_key(call, check, request, recipe_environment_, venue_.folders.build);
  if (const auto known = recipes_.find(key.digest); known != recipes_.end() && key.life != RecipeKey::Life::one_call)
    return known->second;
  auto& cache = shop_->invoker.cache();
  const bool lasting = key.life == RecipeKey::Life::lasting;
  const auto stored = lasting ? cache.load(key.digest, {}).value_or("") : "";
  const Folders moving{"", venue_.folders.build};
  auto recipe = decode_recipe(key.movable ? moving.local(stored) : stored);
  if (!recipe) {
    recipe = learn_recipe(call, check, request);
    const auto bytes = key.movable ? moving.portable(encode_recipe(*recipe)) : encode_recipe(*recipe);
    // A name that was left in would point another build folder at this one.
    if (lasting && !recipe->commands.empty() && !(key.movable && contains(bytes, moving.build)))
      cache.store(key.digest, {}, bytes);
  }
  return recipes_[key.digest] = std::move(*recipe);
}

Recipe Answerer::learn_recipe(const Call& call, const Check& check, const Request& request) {
  const auto recorded = venue_.session / "record.sh.commands";
  fs::remove(recorded);
  const auto report = errand_(as_caller_code(learning_code(call, check, request, venue_.session / "record.cmake")),
                              {"_buildprobe_output", "_buildprobe_built"});
  return make_recipe(check, request, report.is_on("_buildprobe_built") ? read_file(recorded).value_or("") : "",
                     report["_buildprobe_output"], recorder_command(venue_.session), venue_.folders.build);
}

void Answerer::guess_ahead(const Call& call, const Check& check, const Recipe& recipe, const Build& build) {
  if (shop_->solver.knows(build))
    return;
  std::vector<Build> following;
  for (const auto& guess : foresee(check, call.result_variable, venue_.scan)) {
    try {
      mark_if_movable(following.emplace_back(make_build(recipe, guess)), guess, venue_.folders);
    } catch (const NotUnderstood&) {
      continue;
    }
  }
  shop_->solver.guess(build, std::move(following));
}

/// The output of a build that succeeds without a message is the recipe's. Any other only CMake's own build can give,
/// whose answer is then kept like the rest.
Answer Answerer::answer_with_output(const Call& call, const Check& check, const Recipe& recipe, const Request& request,
                                    const Build& build) {
  const auto portable = [&](const std::string& text) {
    const std::string placeholder(build_folder_placeholder);
    return replace_all(replace_all(text, venue_.folders.build + "/", placeholder + "/"), venue_.folders.build + " ",
                       placeholder + " ");
  };
  Hasher key;
  key.add(portable(recipe.transcript))
      .add(call.source_name)
      .add(portable(call.source_path))
      .add(portable(call.binary_folder + "/"));
  key.add(call.runs() || call.has("COPY_FILE") ? "kept" : "");
  for (const auto& name : locale_environment())
    key.add(environment_field(request, name));
  auto known = shop_->solver.answer(build);
  if (known && known->output_key == key.digest())
    return *known;
  if (known && known->builds && known->is_silent() && has_exact_transcript(call, check) &&
      (build.link || !check.keeps_program)) {
    known->compile_messages = transcript_of_success(recipe, call, check, "", "");
    return *known;
  }

  const auto copy = call.runs() || call.has("COPY_FILE") ? std::optional(venue_.session / "program") : std::nullopt;
  const auto report = errand_(as_caller_code(own_build_code(call, copy)), {"_buildprobe_built", "_buildprobe_output"});
  const auto& output = report["_buildprobe_output"];
  const bool builds = report.is_on("_buildprobe_built");
  Answer answer{.builds = builds,
                .compiles = builds,
                .compile_messages = portable(output),
                .source = Answer::Source::cmake,
                .output_key = key.digest()};
  if (builds && copy)
    answer.program = read_file(*copy).value_or("");
  if (builds || (!shows_tool_fault(output) && !contains_any(output, {"Killed", "Terminated", "nterrupt"})))
    shop_->solver.keep(build, answer);
  return answer;
}

RunResult Answerer::run_program(const Call& call, const Build& build, const Answer& answer) {
  // Where CMake puts its own, since the temporary folder may forbid running programs.
  const auto folder = to_path(venue_.folders.build) / "CMakeFiles" / "CMakeScratch" / "TryCompile-000000";
  const auto program = folder / ("cmTC_00000" + build.program_suffix);
  const auto output = venue_.session / "output";
  const bool split = call.has("RUN_OUTPUT_STDOUT_VARIABLE") || call.has("RUN_OUTPUT_STDERR_VARIABLE");
  const auto errors = split ? venue_.session / "errors" : output;
  replace_file(program, answer.program, FileMode::program);
  auto status = errand_(running_code(call, program, output, errors), {"_buildprobe_status"})["_buildprobe_status"];
  fs::remove_all(folder);
  RunResult result{status, captured_text(output), split ? captured_text(errors) : ""};
  if (!parse_integer(status)) {
    // CMake adds its own words for the fault to the output.
    if (call.has("OUTPUT_VARIABLE") || call.has("RUN_OUTPUT_VARIABLE") || split)
      throw NotUnderstood("its program ended with: " + status);
    result.status = "FAILED_TO_RUN";
  }
  return result;
}

} // namespace buildprobe::cmake
