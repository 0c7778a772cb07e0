#include "invoke/executor.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "toolchain/webassembly.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

bool runs_natively(const Target& target) {
  const std::string arch = host_arch();
  const bool same_family =
      target.arch == arch || (target.arch == "x86" && arch == "x86_64") || (target.arch == "arm" && arch == "aarch64");
  return target.os == host_os() && same_family;
}

/// The runner starts in a scratch folder, so its relative paths must not stay relative.
Words located_runner(const Words& runner, const WorkingContext& context) {
  Words words = runner;
  for (std::size_t index = 0; index < words.size(); ++index) {
    std::string& word = words[index];
    if (index == 0) {
      word = path_text(find_program(word, context).value_or(to_path(word)));
      continue;
    }
    // QEMU takes the target's root after -L. Any other bare word may be a file's name by chance.
    const bool looks_like_path = contains_any(word, {"/", "."}) || words[index - 1] == "-L";
    if (const std::string path = context.resolve(word);
        looks_like_path && file_state(path).kind != FileState::Kind::absent)
      word = path_text(fs::absolute(to_path(path)));
  }
  return words;
}

class LocalExecutor final : public Executor {
public:
  LocalExecutor(Invoker& invoker, const Toolchain& toolchain)
      : invoker_(invoker), runner_(located_runner(runner_command(toolchain), toolchain.request.context)),
        target_(toolchain.target), environment_(toolchain.request.context.environment) {}

  std::string obstacle() const override {
    if (!runner_.empty() || runs_natively(target_))
      return {};
    return format_text("this machine cannot run {} {} programs, and no --runner was given", target_.arch, target_.os);
  }

  bool is_real_hardware() const override { return only_launches(runner_) && runs_natively(target_); }

  Words command_for(const RunJob& job) const override {
    return concat(concat(starter_of(job), {"./" + job.program.name}), job.arguments);
  }

  Outcome run(const RunJob& job) override {
    const fs::path folder = invoker_.make_folder();
    const fs::path program = folder / to_path(job.program.name);
    write_file(program, *job.program.bytes, FileMode::program);
    for (const Artifact& library : job.libraries)
      write_file(folder / to_path(library.name), *library.bytes, FileMode::program);
    Command command{
        concat(concat(starter_of(job), {path_text(program)}), job.arguments), folder, {{"LC_ALL", "C"}}, job.timeout};
    command.inherited = environment_;
    for (const std::string& name : job.unset_variables)
      command.environment[name] = std::nullopt;
    for (const auto& [name, value] : job.launcher.variables)
      command.environment[name] = value;
    Outcome outcome = invoker_.execute(command);
    outcome.errors = replace_all(outcome.errors, path_text(folder), ".");
    std::error_code ignored;
    fs::remove_all(folder, ignored);
    return outcome;
  }

private:
  Words starter_of(const RunJob& job) const { return concat(runner_, job.launcher.command); }

  Invoker& invoker_;
  Words runner_;
  Target target_;
  Environment environment_;
};

} // namespace

bool only_launches(const Words& runner) {
  return std::all_of(runner.begin(), runner.end(), [](const std::string& word) {
    const bool is_setting =
        word.starts_with('-') || contains(word, "=") || word.find_first_not_of("0123456789,-.x") == std::string::npos;
    return is_setting ||
           is_one_of(path_text(to_path(word).filename()), {"env", "nice", "numactl", "taskset", "timeout"});
  });
}

std::unique_ptr<Executor> make_local_executor(Invoker& invoker, const Toolchain& toolchain) {
  return std::make_unique<LocalExecutor>(invoker, toolchain);
}

} // namespace buildprobe
