#include "diagnose/experiment.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "probe/identify.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/webassembly.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

Words whole_command(const Compiler& compiler) {
  return concat(concat(compiler.launcher, compiler.program), compiler.arguments);
}

void set_environment(Toolchain& toolchain, const Environment& environment) {
  toolchain.request.context.environment = environment;
  for (auto& [language, compiler] : toolchain.compilers)
    compiler.context.environment = environment;
  if (toolchain.cuda.host_linker)
    toolchain.cuda.host_linker->context.environment = environment;
}

bool is_own_library(const Words& group) {
  return !needed_libraries(group).empty() && !has_trait(group, system_library) &&
         (group[0].starts_with("-l") || (!group[0].starts_with('-') && !group[0].ends_with(".o")));
}

} // namespace

std::vector<Compiler> ToolchainUnderTest::compilers() const {
  std::vector<Compiler> compilers;
  for (const auto& [language, compiler] : toolchain.compilers)
    if (is_c_or_cxx(language))
      compilers.push_back(compiler);
  return compilers;
}

std::vector<Compiler> ToolchainUnderTest::standalone_compilers() const {
  std::vector<Compiler> compilers;
  for (const auto& [language, compiler] : toolchain.compilers)
    if (is_standalone(language))
      compilers.push_back(compiler);
  return compilers;
}

Toolchain ToolchainUnderTest::with(const Compiler& variant) const {
  Toolchain changed = toolchain;
  changed.compilers[variant.language] = variant;
  set_environment(changed, variant.context.environment);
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
  if (!is_c_or_cxx(compiler.language))
    return replace_all(info_of(compiler.language).greeting_program, "@", "hello");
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

std::string ToolchainUnderTest::obstacle_to_running() const {
  if (toolchain.request.compile_only)
    return "--compile-only makes no programs to run";
  return executor.runs_on_demand() ? executor.obstacle() : "only the programs of a bundle have results";
}

Variant::Variant(const ToolchainUnderTest& original, Toolchain toolchain)
    : toolchain_(std::move(toolchain)),
      own_executor_(original.runs_directly() ? make_local_executor(original.invoker, toolchain_) : nullptr),
      tested{original.invoker, original.catalog, toolchain_, own_executor_ ? *own_executor_ : original.executor} {}

Compiler with_flags_of(const Toolchain& toolchain, const std::vector<Language>& languages) {
  Compiler all = toolchain.compilers.at(languages.front());
  for (const Language language : languages) {
    const Compiler& compiler = toolchain.compilers.at(language);
    // A hosted compiler's `arguments` hold our own choice of its host.
    append_new_flags(all.flags, is_standalone(language) ? compiler.user_flags() : compiler.flags);
  }
  return all;
}

Toolchain reduced_like(Toolchain toolchain, const Compiler& all, const Compiler& variant) {
  const Words removed =
      flags_except(concat(all.user_flags(), all.link_flags), concat(variant.user_flags(), variant.link_flags));
  for (auto& [language, compiler] : toolchain.compilers)
    compiler = without_flags(compiler, removed);
  set_environment(toolchain, variant.context.environment);
  return toolchain;
}

Words own_libraries(const Words& link_flags) { return filter_flags(link_flags, is_own_library); }

Compiler with_libraries_kept(Compiler compiler) {
  if (!is_gnu_compatible_linker(compiler.linker) || compiler.target.os == "windows")
    return compiler;
  for (Words* flags : {&compiler.link_flags, &compiler.libs}) {
    Words kept;
    for (const Words& group : group_flags(*flags))
      append(kept, is_own_library(group)
                       ? concat(concat({"-Wl,--push-state,--no-as-needed"}, group), {"-Wl,--pop-state"})
                       : group);
    *flags = kept;
  }
  return compiler;
}

Words library_folders(const Compiler& compiler) {
  Words folders;
  for (const Words& group : group_flags(anchored_flags(compiler, concat(compiler.user_flags(), compiler.link_flags))))
    if (find_option(group[0]).argument == Argument::library_folder)
      append_new(folders, {argument_of(group)});
    else if (is_own_library(group) && !group[0].starts_with('-'))
      append_new(folders, {path_text(to_path(group[0]).parent_path())});
  if (const std::string path = compiler.context.environment.get("LIBRARY_PATH").value_or(""); !path.empty())
    append_new(folders, split_search_path(path));
  return folders;
}

bool blame_setting(Finding& finding, const Compiler& compiler, const FaultTest& shows_fault) {
  const std::optional<VariableBlame> blame = find_culprit_variables(compiler, shows_fault);
  if (!blame)
    return blame_flags(finding, compiler, shows_fault);
  finding.culprits = blame->culprits;
  finding.fix = blame->fix;
  finding.fix_tested = true;
  finding.reproduce = with_variables(blame->culprits, finding.reproduce);
  return true;
}

bool blame_flags(Finding& finding, const Compiler& compiler, const FaultTest& shows_fault) {
  finding.culprits = find_culprits(compiler, shows_fault);
  if (finding.culprits.empty())
    return false;
  const Words to_remove = find_cure(compiler, finding.culprits, shows_fault);
  if (to_remove.empty()) {
    if (const Words libraries = needed_libraries(finding.culprits); !libraries.empty() && finding.fix.empty())
      finding.fix = format_text("Use a build of {} that does not cause this", quote_command(libraries));
    return false;
  }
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
      variant.link_flags = concat(concat(compiler.ldflags(), addition), compiler.libs);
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

std::string command_writing(const std::string& source, const std::string& file) {
  Words lines;
  for (const std::string_view line : split_lines(source))
    if (!line.empty())
      lines.emplace_back(line);
  return format_text("printf '%s\\n' {} >{}", quote_command(lines), file);
}

std::string script_for(const Compiler& compiler, const std::string& source, const Words& compile_flags,
                       const std::optional<Words>& link_flags) {
  const Dialect& dialect = dialect_of(compiler);
  const std::string file = source_name(compiler.language);
  const std::string object = "probe" + dialect.object_suffix();
  const Words arguments = dialect.compile_arguments(compiler, Depth::object, compile_flags, file, object);
  std::string script = command_writing(source, file) + " && " + quote_command(concat(compiler.program, arguments));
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
    script += " && " + quote_command(concat(runner_command(tested.toolchain), {"./probe"}));
  return script;
}

std::string check_command(const ToolchainUnderTest& tested, const Compiler& compiler, const Words& questions) {
  Words command{"buildprobe", "check"};
  const auto add = [&](const std::string& option, const Words& value) {
    if (!option.empty() && !value.empty())
      append(command, {option, quote_command(value)});
  };
  const Toolchain toolchain = tested.with(compiler);
  for (const Language language : languages_for(questions, tested.catalog))
    if (const auto used = toolchain.compilers.find(language); used != toolchain.compilers.end()) {
      add(info_of(language).compiler_option, whole_command(used->second));
      add(info_of(language).flags_option, used->second.flags);
    }
  add("--ldflags", compiler.link_flags);
  add("--runner", tested.toolchain.request.runner);
  if (tested.toolchain.request.compile_only)
    command.emplace_back("--compile-only");
  return quote_command(concat(command, questions));
}

} // namespace buildprobe
