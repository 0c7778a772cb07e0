#include "invoke/invoker.hpp"

#include "base/escapes.hpp"
#include "base/hash.hpp"
#include "base/quote.hpp"
#include "invoke/input_finder.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>
#include <set>

namespace buildprobe {
namespace {

/// Changes whenever stored results would be read differently.
constexpr const char* entry_version = "1 " BUILDPROBE_VERSION;

/// One compile or link, ready to run in a fresh folder.
struct ToolCall {
  Stage stage = Stage::compile;
  Words words;
  std::vector<Artifact> inputs;
  std::string source;
  std::string output; ///< The file that it must make, if any.
  bool keeps_output = true;
  std::function<Dependence()> dependence;
};

std::string serialise(const ToolResult& built) {
  std::string bytes = built.ok() ? "+" : "-";
  const std::string artifact = built.artifact.bytes ? *built.artifact.bytes : "";
  for (const std::string* field : {&built.step.end, &built.step.output, &built.printed, &artifact})
    bytes.append(std::to_string(field->size())).append(":").append(*field);
  return bytes;
}

bool deserialise(std::string_view bytes, ToolResult& built) {
  built.status = bytes.starts_with('+') ? ToolResult::Status::ok : ToolResult::Status::failed;
  bytes.remove_prefix(bytes.empty() ? 0 : 1);
  std::string artifact;
  for (std::string* field : {&built.step.end, &built.step.output, &built.printed, &artifact}) {
    const std::size_t colon = bytes.find(':');
    const auto size = static_cast<std::size_t>(parse_integer(bytes.substr(0, colon)).value_or(-1));
    if (colon == std::string::npos || size >= bytes.size() - colon)
      return false;
    *field = bytes.substr(colon + 1, size);
    bytes.remove_prefix(colon + 1 + size);
  }
  built.artifact.bytes = std::make_shared<const std::string>(std::move(artifact));
  return true;
}

ToolResult::Status status_of(const Outcome& outcome, const std::string& output) {
  if (outcome.succeeded())
    return ToolResult::Status::ok;
  if (outcome.end == Outcome::End::timed_out)
    return ToolResult::Status::timed_out;
  // A shell reports a tool that it cannot start as 126 or 127, and one that was killed as 128 and the signal.
  // distcc's own faults start at 100.
  const bool shell_reports_fault = outcome.code >= 100 && outcome.code < 160;
  const bool crashed =
      outcome.end != Outcome::End::exited || shell_reports_fault || outcome.code < 0 || shows_tool_fault(output);
  return crashed ? ToolResult::Status::crashed : ToolResult::Status::failed;
}

std::string output_name(const Target& target, const std::string& shared_name) {
  if (shared_name.empty())
    return target.os == "windows" ? "probe.exe" : "probe";
  if (target.os == "windows")
    return shared_name + ".dll";
  return "lib" + shared_name + (is_one_of(target.os, {"macos", "ios"}) ? ".dylib" : ".so");
}

/// All that tells how to call it, without the bulk of its macros.
Compiler command_of(const Compiler& compiler) {
  return {compiler.language, compiler.launcher, compiler.program, {}, {}, {}, compiler.id, "",
          compiler.dialect,  compiler.target};
}

std::optional<std::string> digest_if_known(const Dependence& dependence) {
  if (!dependence.obstacle.empty())
    return std::nullopt;
  Hasher hasher;
  for (const auto& [label, digest] : dependence.fingerprint)
    hasher.add(label).add(digest);
  return hasher.digest();
}

} // namespace

std::string describe_end(const Outcome& outcome) {
  switch (outcome.end) {
  case Outcome::End::exited: return "exit " + std::to_string(static_cast<unsigned>(outcome.code));
  case Outcome::End::signalled: return "signal " + std::to_string(outcome.code);
  case Outcome::End::timed_out: return "timed out";
  default: return "not started";
  }
}

struct Invoker::State {
  struct PendingEntry {
    std::string slot, value;
    Fingerprint fingerprint;
    std::function<Dependence()> dependence;
  };

  State(CommandRunner& command_runner, Settings given) : runner(command_runner), settings(std::move(given)) {}

  /// Response files are expanded, so that their content is part of the command and their paths are anchored too.
  Words usable(const Words& flags) const {
    const auto is_builtin = [](const Words& group) { return contains(group.back(), builtin_prefix); };
    Words result;
    for (const Words& group : group_flags(expand_response_files(flags, folder)))
      append(result, is_builtin(group) ? group : anchor_paths(group, folder));
    return result;
  }
  CompileJob usable(CompileJob job) const {
    job.flags = usable(job.flags);
    return job;
  }
  LinkJob usable(const LinkJob& job) const { return {usable(job.flags), usable(job.link_flags), job.libraries}; }

  std::string without_scratch(std::string_view text, const fs::path& step_folder) const {
    return replace_all(replace_all(text, path_text(step_folder), "."), scratch.root(), "..");
  }

  void record(const Step& step) {
    std::string entry = "$ " + quote_command(step.command) + "\n";
    for (const std::string_view line : split_lines(step.source))
      entry.append("  | ").append(line).append("\n");
    entry += step.output + (step.output.empty() || step.output.ends_with('\n') ? "" : "\n") + "[" + step.end + "]\n\n";
    const std::lock_guard lock(mutex);
    log.insert(std::move(entry));
  }

  void run_tool(const ToolCall& call, ToolResult& built) {
    const fs::path step_folder = scratch.make_folder();
    for (const Artifact& input : call.inputs)
      write_file(step_folder / to_path(input.name), *input.bytes);
    Command command = Scratch::tool_command(call.words, step_folder, settings.timeout);
    // The server that sccache starts would outlive a temporary folder of ours.
    if (contains(call.words[0], "sccache"))
      std::erase_if(command.environment, [](const auto& entry) {
        return is_one_of(entry.first, {"TMPDIR", "TMP", "TEMP"});
      });
    const Outcome outcome = runner.run(command);
    const bool prints_result = call.stage == Stage::preprocess;
    built.printed = without_scratch(outcome.output, step_folder);
    built.step.output =
        strip_escapes((prints_result ? "" : built.printed) + without_scratch(outcome.errors, step_folder));
    built.step.end = describe_end(outcome);
    built.status = status_of(outcome, built.step.output);
    if (built.ok() && !call.output.empty()) {
      const fs::path made = step_folder / to_path(call.output);
      if (file_state(path_text(made)).size == 0) {
        built.status = ToolResult::Status::failed;
        built.step.output += "error: the command succeeded, but wrote no " + call.output + "\n";
      } else if (call.keeps_output) {
        built.artifact.bytes = std::make_shared<const std::string>(read_file(made).value_or(""));
      }
    }
    std::error_code ignored;
    fs::remove_all(step_folder, ignored);
  }

  ToolResult recall_or_run(const ToolCall& call, const std::string& slot) {
    ToolResult built{ToolResult::Status::failed, {call.stage, call.words, call.source}, "", {call.output}};
    Dependence dependence = cache.enabled() ? call.dependence() : Dependence{{}, "the cache is off"};
    std::string why_missed = dependence.obstacle;
    if (dependence.obstacle.empty()) {
      const auto stored = cache.load(slot, dependence.fingerprint, settings.on_cache_miss ? &why_missed : nullptr);
      if (stored && deserialise(*stored, built))
        return built;
    }
    if (settings.on_cache_miss)
      settings.on_cache_miss(why_missed + ": " + quote_command(call.words));
    run_tool(call, built);
    // A tool that is missing may be installed anywhere, which no fingerprint covers.
    if (dependence.obstacle.empty() && !built.broke() &&
        (built.ok() || classify_failure(built.step.output, call.stage) != Cause::missing_tool)) {
      const std::lock_guard lock(mutex);
      pending.push_back({slot, serialise(built), std::move(dependence.fingerprint), call.dependence});
    }
    return built;
  }

  ToolResult perform(const ToolCall& call) {
    Hasher hasher;
    hasher.add(entry_version).add_all(call.words).add(call.keeps_output ? "keeps" : "");
    for (const Artifact& input : call.inputs)
      hasher.add(digest_of(*input.bytes));
    const std::string slot = hasher.digest();
    return *done.get(slot, [&] {
      ToolResult built = recall_or_run(call, slot);
      record(built.step);
      return built;
    });
  }

  /// Results are stored only now, when we know that no file changed between our look at it and the tool's.
  bool refresh(const PathFilter& unchanged = {}) {
    std::vector<PendingEntry> entries;
    if (!unchanged) {
      const std::lock_guard lock(mutex);
      entries.swap(pending);
    }
    const bool changed = dependencies.refresh(unchanged);
    // A job that was running during an earlier refresh may have missed the change that it found.
    ever_changed = ever_changed || changed;
    for (const PendingEntry& entry : entries)
      if (!ever_changed || entry.dependence().fingerprint == entry.fingerprint)
        cache.store(entry.slot, entry.fingerprint, entry.value);
    // Without a fingerprint nobody knows what a result rests on.
    done.clear();
    return changed;
  }

  CommandRunner& runner;
  Settings settings;
  std::string folder = path_text(fs::current_path());
  Scratch scratch;
  Cache cache{settings.cache_folder};
  Dependencies dependencies{runner, scratch, cache, settings.timeout};
  Memo<ToolResult> done;
  std::atomic<bool> ever_changed{false};
  std::mutex mutex; ///< Guards the two below.
  std::vector<PendingEntry> pending;
  std::set<std::string> log; ///< Sorted, so that it does not depend on which thread came first.
};

Invoker::Invoker(CommandRunner& runner, Settings settings)
    : state_(std::make_unique<State>(runner, std::move(settings))) {}

Invoker::~Invoker() {
  try {
    if (!state_->pending.empty())
      state_->refresh();
  } catch (const std::exception&) {
    // Results that were not stored are found again.
  }
}

ToolResult Invoker::compile(const Compiler& compiler, const CompileJob& job) {
  const Dialect& dialect = dialect_of(compiler);
  CompileJob ready = state_->usable(job);
  if (state_->settings.reproducible && is_one_of(compiler.id, {"gcc", "clang", "apple-clang"}))
    ready.flags.emplace_back("-g0");
  const std::string source = job.path.empty() ? source_name(compiler.language) : job.path;
  const std::string object = "probe" + dialect.object_suffix();
  ToolCall call;
  call.stage = job.depth == Depth::preprocess ? Stage::preprocess : Stage::compile;
  call.words = concat(concat(compiler.launcher, compiler.program),
                      dialect.compile_arguments(compiler, job.depth, ready.flags, source, object));
  if (job.path.empty()) {
    call.source = job.code;
    call.inputs = {{source, std::make_shared<const std::string>(job.code)}};
  }
  for (const std::string& code : job.more_code) {
    call.inputs.push_back({std::to_string(call.inputs.size()) + source, std::make_shared<const std::string>(code)});
    call.words.push_back(call.inputs.back().name);
    call.source += code;
  }
  call.output = job.depth == Depth::object ? object : "";
  call.dependence = [state = state_.get(), command = command_of(compiler), ready] {
    return state->dependencies.of(command, ready);
  };
  return state_->perform(call);
}

ToolResult Invoker::link(const Compiler& compiler, const LinkJob& job) {
  LinkJob ready = state_->usable(job);
  if (state_->settings.reproducible && compiler.target.libc == "mingw")
    ready.link_flags.emplace_back("-Wl,--no-insert-timestamp");
  LinkLine line{ready.flags,
                {},
                ready.link_flags,
                job.libraries,
                output_name(compiler.target, job.shared_name),
                !job.shared_name.empty()};
  ToolCall call;
  for (Artifact input : job.inputs) {
    while (has_word(line.inputs, input.name))
      input.name.insert(0, std::to_string(line.inputs.size()));
    line.inputs.push_back(input.name);
    call.inputs.push_back(input);
  }
  call.stage = Stage::link;
  call.words = concat(compiler.program, dialect_of(compiler).link_arguments(compiler, line));
  call.output = job.inputs.empty() ? "" : line.output;
  call.keeps_output = job.keeps_output;
  // Clang's section for `#pragma comment(lib)`.
  const bool names_libraries = std::any_of(job.inputs.begin(), job.inputs.end(),
                                           [](const Artifact& input) { return contains(*input.bytes, ".deplibs"); });
  call.dependence = [state = state_.get(), command = command_of(compiler), ready, names_libraries] {
    return names_libraries ? Dependence{{}, "an object names libraries itself"}
                           : state->dependencies.of(command, ready);
  };
  return state_->perform(call);
}

ToolResult Invoker::query(const Compiler& compiler, const Words& arguments) {
  ToolCall call{Stage::preprocess, concat(compiler.program, state_->usable(arguments))};
  ToolResult built{ToolResult::Status::failed, {call.stage, call.words}};
  state_->run_tool(call, built);
  built.step.output = built.printed + built.step.output;
  state_->record(built.step);
  return built;
}

Outcome Invoker::execute(const Command& command) {
  Outcome outcome = state_->runner.run(command);
  const auto tidy = [&](const std::string& text) {
    return state_->without_scratch(text, command.folder.empty() ? to_path(state_->scratch.root()) : command.folder);
  };
  constexpr std::size_t longest_logged = 64 << 10;
  Step step{Stage::run,
            {},
            "",
            tidy(outcome.output.substr(0, longest_logged) + outcome.errors.substr(0, longest_logged)),
            describe_end(outcome)};
  for (const std::string& word : command.words)
    step.command.push_back(tidy(word));
  state_->record(step);
  return outcome;
}

std::optional<std::string> Invoker::dependencies(const Compiler& compiler, const CompileJob& job,
                                                 const std::string& movable_folder) {
  Dependence dependence = state_->dependencies.of(compiler, state_->usable(job));
  for (auto& field : dependence.fingerprint)
    if (!movable_folder.empty() && field.first.starts_with(movable_folder + "/"))
      field.first.replace(0, movable_folder.size(), "<moved>");
  return digest_if_known(dependence);
}

std::optional<std::string> Invoker::dependencies(const Compiler& compiler, const LinkJob& job) {
  return digest_if_known(state_->dependencies.of(compiler, state_->usable(job)));
}

std::optional<Words> Invoker::inputs(const Compiler& compiler, const CompileJob& job) {
  const Dependence dependence = state_->dependencies.of(compiler, state_->usable(job));
  if (!dependence.obstacle.empty())
    return std::nullopt;
  Words labels;
  for (const auto& field : dependence.fingerprint)
    labels.push_back(field.first);
  return labels;
}

std::string Invoker::triple(const Compiler& compiler, const Words& flags) {
  return state_->dependencies.triple(compiler, state_->usable(flags));
}

bool Invoker::refresh(const PathFilter& unchanged) { return state_->refresh(unchanged); }
std::string Invoker::builtin_path(const std::string& path) { return state_->scratch.builtin_path(path); }
fs::path Invoker::make_folder() { return state_->scratch.make_folder(); }
const Settings& Invoker::settings() const { return state_->settings; }
Cache& Invoker::cache() { return state_->cache; }

std::string Invoker::log() const {
  const std::lock_guard lock(state_->mutex);
  return join({state_->log.begin(), state_->log.end()}, "");
}

} // namespace buildprobe
