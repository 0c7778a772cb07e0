#include "invoke/invoker.hpp"

#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/memo.hpp"
#include "base/quote.hpp"
#include "base/record.hpp"
#include "invoke/added_libraries.hpp"
#include "invoke/input_finder.hpp"
#include "invoke/script_files.hpp"
#include "model/language.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

/// Changes whenever stored results would be read differently.
constexpr const char* entry_version = "2 " BUILDPROBE_VERSION;
/// A driver under Wine, or on a loaded machine, now and then fails to start its compiler twice in a row.
constexpr int most_attempts = 3;
/// For each stream of a program in probes.log, which is for people to read.
constexpr std::size_t longest_logged_stream = 64 << 10;

std::string key_of(const Invocation& invocation) {
  Hasher hasher;
  hasher.add(entry_version).add_all(invocation.words).add(invocation.keeps_output ? invocation.output : "");
  for (const Artifact& file : invocation.files)
    hasher.add(file.name).add(digest_of(*file.bytes));
  return hasher.digest();
}

std::string encode_result(const ToolResult& result) {
  const std::string verdict = result.ok() ? "ok" : "failed";
  const std::string artifact = result.artifact.bytes ? *result.artifact.bytes : "";
  Words fields{verdict, result.step.end, result.step.output, result.printed, artifact};
  for (const Artifact& module : result.modules)
    append(fields, {module.name, *module.bytes});
  return encode_record(fields);
}

std::optional<ToolResult> decode_result(std::string_view bytes, const Invocation& invocation) {
  enum Field { verdict, end, messages, printed, artifact, count };
  std::optional<Words> fields = decode_record(bytes);
  if (!fields || fields->size() < count)
    return std::nullopt;
  const auto take = [&](Field field) { return std::move((*fields)[field]); };
  const ToolResult::Status status = take(verdict) == "ok" ? ToolResult::Status::ok : ToolResult::Status::failed;
  ToolResult result{status,
                    {invocation.stage, invocation.words, invocation.source, take(messages), take(end)},
                    take(printed),
                    make_artifact(invocation.output, take(artifact))};
  for (std::size_t name = count; name + 1 < fields->size(); name += 2)
    result.modules.push_back(make_artifact((*fields)[name], std::move((*fields)[name + 1])));
  return result;
}

/// Whether it is a verdict that holds for as long as its inputs do.
bool is_lasting(const ToolResult& result) {
  return result.ok() || (!result.broke() && result.failure == Failure::verdict);
}

/// Whether it may turn out otherwise next time. A tool that was killed or ran out of something is not tried again: that
/// needs the user's attention, and a second attempt could only make it worse.
bool is_worth_repeating(const ToolResult& result) {
  return !result.ok() && (result.failure == Failure::unexplained || result.failure == Failure::crash);
}

/// A compile with none of the user's flags, so that it fails only if the toolchain or the machine does. There is none
/// for CUDA, since Clang compiles nothing without flags that name a toolkit.
MakeControl trivial_compile(const Compiler& compiler) {
  if (!is_standalone(compiler.language))
    return {};
  return [&compiler] { return invocation_of(compiler, CompileJob{.code = info_of(compiler.language).trivial_unit}); };
}

std::string log_entry(const Step& step) {
  std::string entry = format_text("$ {}\n", quote_command(step.command));
  for (const std::string_view line : split_lines(step.source))
    entry.append("  | ").append(line).append("\n");
  entry += step.output;
  if (!entry.ends_with('\n'))
    entry += '\n';
  return entry + format_text("[{}]\n\n", step.end);
}

} // namespace

struct Invoker::State {
  State(CommandRunner& command_runner, Settings given) : runner(command_runner), settings(std::move(given)) {}

  void record(const Step& step) {
    std::string entry = log_entry(step);
    const std::lock_guard lock(log_mutex);
    log.insert(std::move(entry));
  }

  /// A failure that does not say that it is about the input is believed only if it happens every time, while a trivial
  /// compile, made afresh, succeeds.
  ToolResult run_until_sure(const Invocation& invocation, const MakeControl& control) {
    ToolResult result = tools.run(invocation);
    for (int attempt = 1; attempt < most_attempts && is_worth_repeating(result); ++attempt) {
      record(result.step);
      result = tools.run(invocation);
    }
    // A missing tool fails the control too, and is a cause of its own.
    const bool needs_control = is_worth_repeating(result) && control &&
                               classify_failure(result.step.output, invocation.stage) != Cause::missing_tool;
    if (needs_control && !tools.run(control()).ok()) {
      result.status = ToolResult::Status::crashed;
      result.failure = Failure::machine_fault;
    }
    return result;
  }

  ToolResult load_or_run(const Invocation& invocation, const std::string& key, const FindInputs& find_inputs,
                         const MakeControl& control) {
    SeenInputs inputs{{.obstacle = "the cache is off"}};
    if (store.enabled())
      inputs = results.see(find_inputs);
    std::string why_missed;
    if (const auto stored = results.load(key, inputs, settings.on_cache_miss ? &why_missed : nullptr))
      if (std::optional<ToolResult> result = decode_result(*stored, invocation))
        return std::move(*result);
    if (settings.on_cache_miss)
      settings.on_cache_miss(format_text("{}: {}", why_missed, quote_command(invocation.words)));
    ToolResult result = run_until_sure(invocation, control);
    if (inputs.known() && is_lasting(result))
      results.keep(key, std::move(inputs), encode_result(result));
    return result;
  }

  CommandRunner& runner;
  Settings settings;
  ToolRunner tools{runner, settings.timeout};
  Cache store{settings.cache_folder};
  ResultCache results{store, [this](const PathFilter& unchanged) { return finder.refresh(unchanged); }};
  InputFinder finder{tools, results};
  Memo<ToolResult> done;
  std::atomic<bool> interrupted{false};
  std::mutex log_mutex;
  std::set<std::string> log; ///< Sorted, so that it does not depend on which thread came first.
};

Invoker::Invoker(CommandRunner& runner, Settings settings)
    : state_(std::make_unique<State>(runner, std::move(settings))) {}

Invoker::~Invoker() {
  try {
    if (state_->results.has_unstored())
      refresh();
  } catch (const std::exception&) {
    // Results that were not stored are found again.
  }
}

ToolResult Invoker::run(const Invocation& invocation, const FindInputs& find_inputs, const MakeControl& control) {
  if (state_->interrupted)
    throw Interrupted();
  const auto logged = [&](ToolResult result) {
    state_->record(result.step);
    return result;
  };
  if (!find_inputs)
    return logged(state_->tools.run(invocation));
  // On disk, the variables that tools read are among the inputs. In memory there are no inputs to tell them apart.
  const std::string key = key_of(invocation);
  return *state_->done.get(key + invocation.context.environment.digest(),
                           [&] { return logged(state_->load_or_run(invocation, key, find_inputs, control)); });
}

ToolResult Invoker::compile(const Compiler& compiler, const CompileJob& job) {
  CompileJob ready = anchored_job(compiler, job);
  if (state_->settings.reproducible && info_of(compiler).has_gnu_driver)
    ready.flags.emplace_back("-g0");
  return run(
      invocation_of(compiler, ready),
      [&finder = state_->finder, command = command_of(compiler), ready] { return finder.find(command, ready); },
      trivial_compile(compiler));
}

ToolResult Invoker::link(const Compiler& compiler, const LinkJob& job) {
  LinkJob ready = anchored_job(compiler, job);
  if (state_->settings.reproducible && compiler.target.libc == "mingw")
    ready.link_flags.emplace_back("-Wl,--no-insert-timestamp");
  Invocation invocation = invocation_of(compiler, ready);
  for (Artifact& file :
       files_named_by_scripts(concat(ready.flags, ready.link_flags), ready.libraries, compiler.context))
    invocation.files.push_back(std::move(file));
  if (std::any_of(job.inputs.begin(), job.inputs.end(), names_libraries))
    return run(invocation, [] { return Inputs{.obstacle = "an object names libraries itself"}; });
  ready.inputs.clear();
  return run(
      invocation,
      [&finder = state_->finder, command = command_of(compiler), ready] { return finder.find(command, ready); },
      trivial_compile(compiler));
}

ToolResult Invoker::query(const Compiler& compiler, const Words& arguments) {
  ToolResult result = state_->tools.run(
      {Stage::preprocess, concat(compiler.program, anchored_flags(compiler, arguments)), compiler.context});
  result.step.output.insert(0, result.printed);
  state_->record(result.step);
  return result;
}

Outcome Invoker::execute(const Command& command) {
  Outcome outcome = state_->runner.run(command);
  const fs::path folder = command.folder.empty() ? to_path(state_->tools.root()) : command.folder;
  const std::string streams =
      outcome.output.substr(0, longest_logged_stream) + outcome.errors.substr(0, longest_logged_stream);
  Step step{
      .stage = Stage::run, .output = state_->tools.without_scratch(streams, folder), .end = describe_end(outcome)};
  for (const std::string& word : command.words)
    step.command.push_back(state_->tools.without_scratch(word, folder));
  state_->record(step);
  return outcome;
}

Inputs Invoker::inputs_of(const Compiler& compiler, const CompileJob& job) {
  return state_->finder.find(compiler, anchored_job(compiler, job));
}

Inputs Invoker::inputs_of(const Compiler& compiler, const LinkJob& job) {
  return state_->finder.find(compiler, anchored_job(compiler, job));
}

std::string Invoker::triple(const Compiler& compiler, const Words& flags) {
  return state_->finder.triple(compiler, anchored_flags(compiler, flags));
}

bool Invoker::is_bare(const Compiler& compiler, const Words& flags) {
  return compiler.launcher.empty() && state_->finder.is_bare(compiler, anchored_flags(compiler, flags));
}

bool Invoker::adds_libraries(const Compiler& compiler, const LinkJob& job) {
  return buildprobe::adds_libraries(state_->finder, command_of(compiler), anchored_job(compiler, job));
}

void Invoker::set_interrupted(bool interrupted) { state_->interrupted = interrupted; }

bool Invoker::refresh(const PathFilter& unchanged) {
  const bool changed = state_->results.refresh(unchanged);
  // Results in memory have no inputs, so nobody knows which of them still hold.
  state_->done.clear();
  return changed;
}

std::string Invoker::builtin_path(const std::string& path) { return state_->tools.builtin_path(path); }
std::string Invoker::folder_of(const std::map<std::string, std::string>& files) {
  return state_->tools.folder_of(files);
}
fs::path Invoker::make_folder() { return state_->tools.make_folder(); }
const Settings& Invoker::settings() const { return state_->settings; }
ResultCache& Invoker::results() { return state_->results; }
Cache& Invoker::store() { return state_->store; }

std::string Invoker::log() const {
  const std::lock_guard lock(state_->log_mutex);
  return join({state_->log.begin(), state_->log.end()}, "");
}

} // namespace buildprobe
