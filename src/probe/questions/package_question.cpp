#include "probe/questions/package_question.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "model/package_range.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// The builder's own pkg-config describes the builder's libraries, unless the user has pointed it elsewhere.
Words find_pkg_config(const Compiler& compiler) {
  const Environment& environment = compiler.context.environment;
  if (Words named = split_words(environment.get("PKG_CONFIG").value_or("")); !named.empty())
    return named;
  Words names;
  const bool is_foreign = compiler.target.arch != host_arch() || compiler.target.os != host_os();
  if (is_foreign)
    names = {compiler.triple + "-pkg-config", replace_all(compiler.triple, "-unknown-", "-") + "-pkg-config"};
  if (!is_foreign || environment.get("PKG_CONFIG_LIBDIR") || environment.get("PKG_CONFIG_SYSROOT_DIR") ||
      environment.get("PKG_CONFIG_PATH"))
    append(names, {"pkg-config", "pkgconf"});
  for (const std::string& name : names)
    if (const std::optional<fs::path> program = find_program(name, compiler.context))
      return {path_text(*program)};
  return {};
}

struct PkgConfigRun {
  Outcome outcome;
  Step step;
};

PkgConfigRun run_pkg_config(const ProbeContext& context, const Compiler& compiler, const Words& words) {
  Outcome outcome = context.invoker.execute({.words = words,
                                             .folder = to_path(compiler.context.folder),
                                             .environment = {{"LC_ALL", "C"}},
                                             .timeout = context.invoker.settings().timeout,
                                             .inherited = compiler.context.environment});
  Step step{Stage::preprocess, words, "", outcome.output + outcome.errors, describe_end(outcome)};
  return {std::move(outcome), std::move(step)};
}

/// For a run that says nothing about any package.
Result pkg_config_fault(const PkgConfigRun& run) {
  Result result = unknown_because(format_text("{}: {}", run.step.command.front(), run.step.end), {run.step});
  if (const std::string words = decisive_line(run.outcome.errors);
      !words.empty() && run.outcome.end == Outcome::End::exited)
    result.reason += ": " + words;
  result.cause = Cause::missing_tool;
  if (run.outcome.end != Outcome::End::not_started) {
    result.builds = Builds::error;
    result.cause = run.outcome.end == Outcome::End::timed_out ? Cause::timeout : Cause::compiler_crash;
  }
  return result;
}

/// `failed` is a "no" only if pkg-config ends as it does for a package that is not there, and works otherwise.
Result pkg_config_failure(const ProbeContext& context, const Compiler& compiler, const Words& tool,
                          const PkgConfigRun& failed, const std::vector<Step>& steps) {
  if (failed.outcome.end != Outcome::End::exited || failed.outcome.code != 1)
    return pkg_config_fault(failed);
  if (const PkgConfigRun control = run_pkg_config(context, compiler, concat(tool, {"--version"}));
      !control.outcome.succeeded())
    return pkg_config_fault(control);
  const auto lines = split_lines(trim(failed.outcome.errors));
  const std::string reason =
      lines.empty() ? "pkg-config does not know " + failed.step.command.back() : std::string(lines.front());
  return no_because(Cause::missing_library, reason, steps);
}

/// Libraries are linked after all other flags. So only those that end the line can be told apart from it: an earlier
/// one may lie between `--whole-archive` and its counterpart, or be needed by an archive that is named by its path.
void split_link_line(const Words& line, Result& package) {
  const auto is_movable = [](const std::string& word) {
    return starts_with_any(word, {"-l", "-L"}) || word == "-pthread";
  };
  const auto tail = std::find_if_not(line.rbegin(), line.rend(), is_movable).base();
  package.link_flags.assign(line.begin(), tail);
  for (auto word = tail; word != line.end(); ++word) {
    if (word->starts_with("-l"))
      package.libraries.push_back(word->substr(2));
    else
      package.link_flags.push_back(*word);
  }
}

ToolResult link_with_package(const ProbeContext& context, const Compiler& compiler, const Result& package) {
  const BaseFlags base = base_flags(Purpose::feature, compiler, context.toolchain);
  Check check = link_check(compiler, concat(base.compile, package.flags), info_of(compiler.language).empty_program,
                           concat(base.link, package.link_flags));
  check.link.libraries = package.libraries;
  return build_check(context.invoker, check).last();
}

} // namespace

Result answer_package(const ProbeContext& context, const Question& question) {
  const PackageRange range = parse_package_range(question.subject).value_or(PackageRange{});
  const Compiler& compiler = context.compiler(question.language);
  const Words tool = find_pkg_config(compiler);
  if (tool.empty())
    return {.cause = Cause::missing_tool,
            .reason = "there is no pkg-config for this target; install one, or set PKG_CONFIG or PKG_CONFIG_LIBDIR"};

  std::vector<Step> steps;
  Words printed;
  for (const char* option : {"--modversion", "--cflags", "--libs"}) {
    const PkgConfigRun run = run_pkg_config(context, compiler, concat(tool, {option, range.name}));
    steps.push_back(run.step);
    if (!run.outcome.succeeded())
      return pkg_config_failure(context, compiler, tool, run, steps);
    printed.emplace_back(trim(run.outcome.output));
    if (!range.holds(printed.front()))
      return no_because(Cause::missing_library,
                        format_text("{} is at version {}, outside {}", range.name, printed.front(), question.subject),
                        steps);
  }
  if (const PkgConfigRun control =
          run_pkg_config(context, compiler, concat(tool, {"--modversion", "buildprobe-made-up"}));
      control.outcome.succeeded())
    return unknown_because(tool.front() + " also knows a made-up package", {control.step});
  if (!context.can_link())
    return unknown_without_link(steps);

  Result package = yes_because(steps);
  package.value = printed[0];
  package.flags = split_words(printed[1]);
  split_link_line(split_words(printed[2]), package);
  const ToolResult linked = link_with_package(context, compiler, package);
  package.evidence.push_back(linked.step);
  return linked.ok() ? package : failure_of(linked);
}

} // namespace buildprobe
