#include "probe/questions/package_question.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "model/package_range.hpp"
#include "toolchain/messages.hpp"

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

/// Why pkg-config, whose run is the last step, gave no answer.
Result pkg_config_failure(const Outcome& outcome, const std::vector<Step>& steps) {
  const Step& step = steps.back();
  const auto lines = split_lines(trim(outcome.errors));
  if (outcome.end == Outcome::End::exited) {
    const std::string reason =
        lines.empty() ? "pkg-config does not know " + step.command.back() : std::string(lines.front());
    return no_because(Cause::missing_library, reason, steps);
  }
  Result result = unknown_because(step.command.front() + ": " + step.end, steps);
  result.cause = Cause::missing_tool;
  if (outcome.end != Outcome::End::not_started) {
    result.builds = Builds::error;
    result.cause = outcome.end == Outcome::End::timed_out ? Cause::timeout : Cause::compiler_crash;
  }
  return result;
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
    const Words words = concat(tool, {option, range.name});
    const Outcome outcome = context.invoker.execute({.words = words,
                                                     .folder = to_path(compiler.context.folder),
                                                     .environment = {{"LC_ALL", "C"}},
                                                     .timeout = context.invoker.settings().timeout,
                                                     .inherited = compiler.context.environment});
    steps.push_back({Stage::preprocess, words, "", outcome.output + outcome.errors, describe_end(outcome)});
    if (!outcome.succeeded())
      return pkg_config_failure(outcome, steps);
    printed.emplace_back(trim(outcome.output));
    if (!range.holds(printed.front()))
      return no_because(Cause::missing_library,
                        format_text("{} is at version {}, outside {}", range.name, printed.front(), question.subject),
                        steps);
  }
  if (!context.can_link())
    return unknown_without_link(steps);

  Result package = yes_because(steps);
  package.value = printed[0];
  package.flags = split_words(printed[1]);
  for (const std::string& word : split_words(printed[2]))
    if (word.starts_with("-l"))
      package.libraries.push_back(word.substr(2));
    else
      package.link_flags.push_back(word);
  const ToolResult linked = link_with_package(context, compiler, package);
  package.evidence.push_back(linked.step);
  return linked.ok() ? package : failure_of(linked);
}

} // namespace buildprobe
