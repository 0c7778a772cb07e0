#include "diagnose/experiment.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "probe/identify.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

Words whole_command(const Compiler& compiler) {
  return concat(concat(compiler.launcher, compiler.program), compiler.arguments);
}

} // namespace

std::vector<Compiler> ToolchainUnderTest::compilers() const {
  std::vector<Compiler> compilers;
  for (const auto& [language, compiler] : toolchain.compilers)
    if (is_c_or_cxx(language))
      compilers.push_back(compiler);
  return compilers;
}

Toolchain ToolchainUnderTest::with(const Compiler& variant) const {
  Toolchain changed = toolchain;
  changed.compilers[variant.language] = variant;
  return changed;
}

Compiler ToolchainUnderTest::identify(const Compiler& variant) const {
  const LanguageInfo& language = info_of(variant.language);
  ToolchainRequest request{
      .ldflags = variant.link_flags, .compile_only = toolchain.request.compile_only, .context = variant.context};
  request.*language.command = whole_command(variant);
  request.*language.flags = variant.flags;
  return identify_toolchain(invoker, request, catalog, {variant.language}).compilers.at(variant.language);
}

std::string ToolchainUnderTest::simplest_program(const Compiler& compiler) const {
  if (toolchain.request.compile_only)
    return "int main(void) { return 0; }";
  if (compiler.language == Language::c)
    return "#include <stdio.h>\nint main(void) { volatile double x = 2; x = x * x; return puts(\"hello\") < 0; }";
  return "#include <cstdio>\n"
         "int main() { double* volatile x = new double(2); *x *= *x; delete x; return std::puts(\"hello\") < 0; }";
}

ToolResult ToolchainUnderTest::build(const Compiler& compiler, const std::string& code) const {
  const Words flags = concat(compiler.user_flags(), dialect_of(compiler).quiet_flags());
  ToolResult compiled = invoker.compile(compiler, {.flags = flags, .code = code});
  if (!compiled.ok() || toolchain.request.compile_only)
    return compiled;
  return invoker.link(
      compiler,
      {.flags = flags, .link_flags = compiler.link_flags, .inputs = {compiled.artifact}, .keeps_output = true});
}

Outcome ToolchainUnderTest::run(const Artifact& program) const {
  return executor.run({.program = program, .timeout = invoker.settings().timeout});
}

bool ToolchainUnderTest::runs_directly() const {
  if (!toolchain.request.runner.empty() || !executor.obstacle().empty())
    return false;
  // Any word besides the program's name would be something that runs it.
  return executor.command_for({}).size() == 1;
}

bool blame_flags(Finding& finding, const Compiler& compiler, const FaultTest& shows_fault) {
  finding.culprits = find_culprits(compiler, shows_fault);
  if (finding.culprits.empty())
    return false;
  const Words to_remove = find_cure(compiler, finding.culprits, shows_fault);
  if (to_remove.empty())
    return false;
  finding.fix = "Remove " + quote_command(to_remove);
  finding.fix_tested = true;
  return true;
}

bool try_adding(Finding& finding, const Compiler& compiler, const std::vector<Words>& additions,
                const FaultTest& shows_fault) {
  for (const Words& addition : additions) {
    const bool for_link = starts_with_any(addition.front(), {"-l", "-Wl,"});
    Compiler variant = compiler;
    if (for_link)
      append(variant.link_flags, addition);
    else
      append(variant.flags, addition);
    if (shows_fault(variant))
      continue;
    const std::string_view where = for_link ? "link flags" : "flags";
    finding.fix = format_text("Add {} to the {}", quote_command(addition), where);
    finding.fix_tested = true;
    return true;
  }
  return false;
}

Words flags_except(const Words& flags, const Words& removed) {
  const std::vector<Words> groups = group_flags(removed);
  return filter_flags(
      flags, [&](const Words& group) { return std::find(groups.begin(), groups.end(), group) == groups.end(); });
}

std::string script_for(const Compiler& compiler, const std::string& source, const Words& compile_flags,
                       const std::optional<Words>& link_flags) {
  const Dialect& dialect = dialect_of(compiler);
  const std::string file = source_name(compiler.language);
  const std::string object = "probe" + dialect.object_suffix();
  Words lines;
  for (const std::string_view line : split_lines(trim(source)))
    lines.emplace_back(line);
  const Words arguments = dialect.compile_arguments(compiler, Depth::object, compile_flags, file, object);
  std::string script = format_text("printf '%s\\n' {} >{} && {}", quote_command(lines), file,
                                   quote_command(concat(compiler.program, arguments)));
  if (link_flags) {
    const LinkLine line{.inputs = {object}, .link_flags = *link_flags, .output = "probe"};
    script += " && " + quote_command(concat(compiler.program, dialect.link_arguments(compiler, line)));
  }
  return script;
}

std::string script_for(const ToolchainUnderTest& tested, const Compiler& compiler, const std::string& source,
                       bool then_run) {
  const ToolchainRequest& request = tested.toolchain.request;
  std::optional<Words> link_flags;
  if (!request.compile_only)
    link_flags = concat(compiler.user_flags(), compiler.link_flags);
  std::string script = script_for(compiler, source, compiler.user_flags(), link_flags);
  if (then_run)
    script += " && " + quote_command(concat(request.runner, {"./probe"}));
  return script;
}

std::string check_command(const ToolchainUnderTest& tested, const Compiler& compiler, const Words& questions) {
  const LanguageInfo& language = info_of(compiler.language);
  Words command{"buildprobe", "check"};
  const auto add = [&](const std::string& option, const Words& value) {
    if (!option.empty() && !value.empty())
      append(command, {option, quote_command(value)});
  };
  add(language.compiler_option, whole_command(compiler));
  add(language.flags_option, compiler.flags);
  add("--ldflags", compiler.link_flags);
  add("--runner", tested.toolchain.request.runner);
  return quote_command(concat(command, questions));
}

} // namespace buildprobe
