// The engine asks for one run at a time and waits for its outcome, but a bundle needs all programs beforehand. So the
// engine runs twice. The first time, its executor only collects the jobs. The second time, when the results have come
// back, the same programs are built again and the executor looks their outcomes up.
#include "probe/remote/bundle.hpp"

#include "base/escapes.hpp"
#include "base/format.hpp"
#include "base/hash.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "probe/engine.hpp"
#include "probe/flag_policy.hpp"
#include "probe/remote/records.hpp"
#include "probe/sanity.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>
#include <mutex>

namespace buildprobe {
namespace {

constexpr std::string_view results_heading = "buildprobe results 1";
constexpr std::string_view results_ending = "end of results";

std::vector<Artifact> files_of_job(RunJob job) {
  job.libraries.push_back(job.program);
  return job.libraries;
}

std::string key_of_job(const RunJob& job) {
  Hasher hasher;
  for (const Artifact& file : files_of_job(job))
    hasher.add(digest_of(*file.bytes));
  return hasher.add_all(job.arguments).digest();
}

/// Pretends that all goes well, so that the engine goes on to ask for every run.
class JobCollector final : public Executor {
public:
  std::string obstacle() const override { return ""; }
  bool is_real_hardware() const override { return false; }
  bool runs_on_demand() const override { return false; }
  Words command_for(const RunJob& /*job*/) const override { return {}; }
  Outcome run(const RunJob& job) override {
    const std::scoped_lock lock(mutex_);
    jobs.push_back(job);
    return {.end = Outcome::End::exited, .output = std::string(control_greeting)};
  }

  std::vector<RunJob> jobs;

private:
  std::mutex mutex_;
};

class ResultsExecutor final : public Executor {
public:
  explicit ResultsExecutor(RunRecords records) : records_(std::move(records)) {}

  std::string obstacle() const override { return ""; }
  bool is_real_hardware() const override { return false; }
  bool runs_on_demand() const override { return false; }
  Words command_for(const RunJob& job) const override { return concat({"./" + job.program.name}, job.arguments); }
  Outcome run(const RunJob& job) override {
    const auto found = records_.find(key_of_job(job));
    if (found == records_.end())
      return {.errors = "it was not in the bundle"};
    const std::scoped_lock lock(mutex_);
    return found->second[times_asked_[found->first]++ % found->second.size()];
  }

private:
  RunRecords records_;
  std::mutex mutex_;
  std::map<std::string, std::size_t> times_asked_;
};

} // namespace

std::vector<RunJob> jobs_to_answer(Invoker& invoker, const Toolchain& toolchain, const Catalog& catalog,
                                   const Words& questions, const std::function<void(Engine&, Executor&)>& prepare) {
  JobCollector collector;
  Engine engine(invoker, toolchain, catalog, collector);
  if (prepare)
    prepare(engine, collector);
  for (const auto& [question, result] : engine.answer(questions))
    if (result.has_error())
      throw SystemError(format_text("{} has no answer: {}", question, result.reason));
  return collector.jobs;
}

std::vector<RunJob> payload_controls(Invoker& invoker, const Toolchain& toolchain) {
  std::vector<RunJob> jobs;
  for (const auto& [language, compiler] : toolchain.compilers) {
    if (!is_standalone(language))
      continue;
    const Compiler as_payload = with_base_flags(compiler, base_flags(Purpose::payload, compiler, toolchain));
    if (const ToolResult control = build_control(invoker, as_payload, false); control.ok())
      jobs.push_back({control.artifact, {}, {}, invoker.settings().timeout});
  }
  return jobs;
}

std::map<std::string, std::string> bundle_files(const std::vector<RunJob>& jobs, std::string_view mark) {
  std::map<std::string, std::string> files;
  Words steps;
  for (const RunJob& job : jobs) {
    std::string step;
    for (const Artifact& file : files_of_job(job)) {
      const std::string name = digest_of(*file.bytes) + ".bin";
      files[name] = *file.bytes;
      step += format_text("take {} {} {}\n", name, file.bytes->size(), quote_shell(file.name));
    }
    steps.push_back(format_text("{}{}\nrm -rf ./*\n", step, record_command(key_of_job(job), job, "\"$@\"")));
  }
  std::sort(steps.begin(), steps.end());
  std::string& script = files["run.sh"];
  script = format_text(R"(#!/bin/sh
# {}.
# On the target machine: sh run.sh [COMMAND...] >results.txt
# Each program is started through COMMAND, if there is one. They run in TMPDIR, so this folder may be read-only.
)",
                       mark);
  script += recording_functions();
  script += R"sh(
take() {
  if ! cp "$bundle/$1" "$3" || [ $(($(wc -c <"$3"))) -ne "$2" ] || ! chmod +x "$3"; then
    echo "run.sh: $1 is missing or damaged; copy the whole bundle again" >&2
    exit 1
  fi
}

bundle=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 1
make_scratch bundle
cd "$scratch" || exit 1
)sh";
  script += format_text("echo '{}'\n{}echo '{}'\n", results_heading, join(steps, ""), results_ending);
  return files;
}

std::unique_ptr<Executor> make_results_executor(const std::string& file, const std::vector<RunJob>& expected) {
  const std::string text = strip_escapes(read_text_file(to_path(file)));
  const auto lines = split_lines(text);
  const auto has_line = [&](std::string_view wanted) {
    return std::any_of(lines.begin(), lines.end(), [&](std::string_view line) { return trim(line) == wanted; });
  };
  if (!has_line(results_heading))
    throw InputError(
        {file, 1}, format_text("this is not what a bundle's run.sh prints: the line '{}' is missing", results_heading));
  RunRecords records = parse_records(text, file);
  if (!has_line(results_ending))
    throw InputError({file, static_cast<int>(lines.size())}, "the results are cut short; run the bundle again");

  std::map<std::string, std::size_t> times;
  for (const RunJob& job : expected)
    ++times[key_of_job(job)];
  const auto lacking =
      std::count_if(times.begin(), times.end(), [&](const auto& entry) { return !records.contains(entry.first); });
  if (lacking > 0)
    throw InputError(Location{file},
                     format_text("these results are from another bundle: they lack {} of the {} programs that this "
                                 "toolchain, flags, probes and version of buildprobe give; make the bundle again",
                                 lacking, times.size()));
  return std::make_unique<ResultsExecutor>(std::move(records));
}

} // namespace buildprobe
