#include "probe/questions/package_question.hpp"

#include "base/format.hpp"
#include "model/language.hpp"
#include "model/package_range.hpp"
#include "probe/libraries/pkg_config.hpp"
#include "probe/libraries/static_libraries.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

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

/// The file of the line's first library, if that is a static one.
std::string first_archive_of(LinkTrial trial, const LibraryLine& line) {
  append(trial.flags.link, line.link_flags);
  return line.libraries.empty() ? "" : likely_archive(trial, line.libraries.front());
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
  LibraryLine line = parse_library_line(split_words(printed[2]));
  // pkg-config leaves out what a library needs unless it is told that the library is static.
  if (const std::string archive = first_archive_of(LinkTrial(context), line); !archive.empty()) {
    if (const LibraryLine whole = static_line_of_package(context, compiler, range.name); !whole.empty())
      line = whole;
    if (const std::optional<Finding> finding = non_pic_finding(LinkTrial(context), archive))
      package.findings.push_back(*finding);
  }
  package.link_flags = line.link_flags;
  package.libraries = line.libraries;
  const ToolResult linked = link_with_package(context, compiler, package);
  package.evidence.push_back(linked.step);
  return linked.ok() ? package : failure_of(linked);
}

} // namespace buildprobe
