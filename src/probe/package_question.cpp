#include "probe/package_question.hpp"

#include "base/host.hpp"
#include "model/package_range.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

/// The builder's own pkg-config describes the builder's libraries, unless the user has pointed it elsewhere.
Words find_pkg_config(const Compiler& compiler) {
  if (Words named = split_words(environment_variable("PKG_CONFIG").value_or("")); !named.empty())
    return named;
  Words names;
  const bool is_foreign = compiler.target.arch != host_arch() || compiler.target.os != host_os();
  if (is_foreign)
    names = {compiler.triple + "-pkg-config", replace_all(compiler.triple, "-unknown-", "-") + "-pkg-config"};
  if (!is_foreign || environment_variable("PKG_CONFIG_LIBDIR") || environment_variable("PKG_CONFIG_SYSROOT_DIR") ||
      environment_variable("PKG_CONFIG_PATH"))
    append(names, {"pkg-config", "pkgconf"});
  for (const std::string& name : names)
    if (const std::optional<fs::path> program = find_program(name))
      return {path_text(*program)};
  return {};
}

void conclude_package(Result& result, Builds builds, Cause cause, std::string reason) {
  result.builds = builds;
  result.cause = cause;
  result.reason = std::move(reason);
}

/// What pkg-config printed; or nothing, with the answer in `result`.
std::optional<std::string> ask_pkg_config(Workbench& workbench, const Words& words, Result& result) {
  const Outcome outcome =
      workbench.execute({.words = words, .environment = {{"LC_ALL", "C"}}, .timeout = workbench.settings().timeout});
  const bool exited = outcome.end == Outcome::End::exited;
  result.evidence.push_back({Stage::preprocess, words, "", outcome.output + outcome.errors, describe_end(outcome)});
  if (outcome.succeeded())
    return std::string(trim(outcome.output));
  const auto lines = split_lines(trim(outcome.errors));
  if (exited)
    conclude_package(result, Builds::no, Cause::missing_library,
                     lines.empty() ? "pkg-config does not know " + words.back() : std::string(lines.back()));
  else if (outcome.end == Outcome::End::not_started)
    conclude_package(result, Builds::unknown, Cause::missing_tool, "cannot start " + words.front());
  else
    conclude_package(result, Builds::error,
                     outcome.end == Outcome::End::timed_out ? Cause::timeout : Cause::compiler_crash,
                     "pkg-config ended with: " + describe_end(outcome));
  return std::nullopt;
}

void link_with_package(Workbench& workbench, const Compiler& compiler, Result& result) {
  const Words flags = concat(compiler.user_flags(), result.flags);
  Built built = workbench.compile(compiler, {Depth::object, flags, "int main(void) { return 0; }\n"});
  if (built.ok())
    built = workbench.link(compiler,
                           {flags, concat(compiler.link_flags, result.link_flags), result.libraries, {built.artifact}});
  result.evidence.push_back(built.step);
  if (built.ok())
    result.builds = Builds::yes;
  else if (built.broke())
    conclude_package(result, Builds::error,
                     built.status == Built::Status::timed_out ? Cause::timeout : Cause::compiler_crash,
                     "the compiler ended with: " + built.step.end);
  else
    conclude_package(result, Builds::no, classify_failure(built.step.output, built.step.stage),
                     decisive_line(built.step.output));
}

} // namespace

Result answer_package(Workbench& workbench, const Toolchain& toolchain, const Compiler& compiler,
                      const Question& question) {
  const PackageRange range = parse_package_range(question.subject).value_or(PackageRange{});
  Result result;
  const Words tool = find_pkg_config(compiler);
  if (tool.empty()) {
    conclude_package(result, Builds::unknown, Cause::missing_tool,
                     "there is no pkg-config for this target; install one, or set PKG_CONFIG or PKG_CONFIG_LIBDIR");
    return result;
  }
  const auto ask = [&](const char* option) {
    return ask_pkg_config(workbench, concat(tool, {option, range.name}), result);
  };
  const std::optional<std::string> version = ask("--modversion");
  if (!version)
    return result;
  if (!range.holds(*version)) {
    conclude_package(result, Builds::no, Cause::missing_library,
                     range.name + " is at version " + *version + ", outside " + question.subject);
    return result;
  }
  const std::optional<std::string> compile_flags = ask("--cflags");
  const std::optional<std::string> link_flags = compile_flags ? ask("--libs") : std::nullopt;
  if (!link_flags)
    return result;
  if (toolchain.request.compile_only) {
    result.reason = "it needs a link, which --compile-only rules out";
    return result;
  }

  Result linked = result;
  linked.value = version;
  linked.flags = split_words(*compile_flags);
  for (const std::string& word : split_words(*link_flags))
    if (word.starts_with("-l"))
      linked.libraries.push_back(word.substr(2));
    else
      linked.link_flags.push_back(word);
  link_with_package(workbench, compiler, linked);
  if (linked.builds == Builds::yes)
    return linked;
  return {.builds = linked.builds, .cause = linked.cause, .reason = linked.reason, .evidence = linked.evidence};
}

} // namespace buildprobe
