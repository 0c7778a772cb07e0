// A probe may have several sources in several languages, shared libraries, and a list of candidates: the flags and
// libraries that different compilers want for the same thing. Each candidate is merged with what the probe's needs
// bring, which may be spelt in several ways too, and the first spelling of the first candidate that builds wins.
#include "probe/programs/build.hpp"

#include "base/files.hpp"
#include "base/format.hpp"
#include "exec/parallel.hpp"
#include "format/document.hpp"
#include "model/language.hpp"
#include "probe/cuda/link.hpp"
#include "probe/fortran/modules.hpp"
#include "probe/fortran/runtime.hpp"
#include "probe/programs/built_value.hpp"
#include "probe/programs/probe_controls.hpp"
#include "probe/programs/source_demands.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/isa_flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// A translation unit of a probe: a file, or else code.
struct Unit {
  SourceFile file;
  std::string code;
};

bool has_standard(const Compiler& compiler, int standard) {
  constexpr long long first_c_standard = 1989; // It has no macro.
  std::string macro = info_of(compiler.language).standard_macro;
  if (compiler.language == Language::cxx && !info_of(compiler).cxx_standard_macro.empty())
    macro = info_of(compiler).cxx_standard_macro;
  long long year = first_c_standard;
  if (const auto found = compiler.macros.find(macro); found != compiler.macros.end())
    year = parse_integer(found->second.substr(0, 4)).value_or(first_c_standard);
  // C++98 is dated 199711.
  return year >= (standard == 98 ? 1997 : year_of_standard(standard));
}

class ProgramBuilder {
public:
  ProgramBuilder(const ProbeContext& context, const Probe& probe) : context_(context), probe_(probe) {
    const bool checks_macro =
        !probe.macro.empty() &&
        (probe.language == Language::fortran || info_of(context.compiler(probe.language)).defines_feature_macros);
    const std::string guard = checks_macro ? require_any_macro({probe.macro}) : "";
    // A translation unit may not be empty.
    const std::string filler =
        probe.language == Language::fortran ? info_of(probe.language).trivial_unit : "typedef int buildprobe_unit;";
    const std::string code = probe.code.empty() ? filler : probe.code;
    if (!probe.code.empty() || !guard.empty())
      units_.push_back({{"", probe.language}, code + guard + "\n"});
    for (const SourceFile& source : probe.sources)
      units_.push_back({source});
    if (probe.kind == ProbeKind::instruction_set && links())
      units_.push_back({{"", probe.language, {}, true}, dispatching_main({"probe"})});
    put_in_order();
  }

  /// `choice` holds the flags and libraries to try. `strict` takes a complaint about flags for a failure.
  BuiltProbe build(const Candidate& choice, bool strict) const {
    const std::vector<ToolResult> compiled = compile_all(choice);
    BuiltProbe built = judge_and_link(compiled, choice, strict);
    add_value_in_objects(probe_, context_.toolchain.target, compiled, built.result);
    return built;
  }

  CompileJob job_of(const SourceFile& file, const Words& flags) const { return job_of({file}, {flags}, false); }

private:
  /// The link flags and libraries of a yes are those that Fortran added to the choice.
  BuiltProbe judge_and_link(const std::vector<ToolResult>& compiled, const Candidate& choice, bool strict) const {
    std::vector<Step> evidence;
    for (const std::size_t index : order_) {
      const SourceFile& file = units_[index].file;
      if (const auto fault =
              fault_in(compiled[index], file.language, strict && !file.plain && file.language == probe_.language))
        return {*fault};
      if (const auto fault = forbidden_warning(probe_, compiled[index].step))
        return {*fault};
      evidence.push_back(compiled[index].step);
    }
    if (const auto fault = fault_in_symbols(compiled, choice))
      return {*fault};
    if (!links())
      return {is_shown_by_compile(choice) ? yes_because(evidence) : unknown_without_link(evidence)};

    RunJob program;
    std::vector<Artifact> to_link_with;
    FortranRuntime runtime;
    for (const std::string& name : outputs()) {
      ToolResult linked = link(name, compiled, to_link_with, choice, runtime);
      // The Fortran driver then did the link, and it lacks the library of C++.
      const bool lacks_cxx = !linked.ok() && link_language(name) != Language::c;
      if (!runtime.is_known && !linked.broke() && (lacks_cxx || probe_.value_from == ValueSource::link))
        return {unknown_because("the Fortran compiler does not tell which libraries it links", {linked.step})};
      if (const auto fault = fault_in(linked, link_language(name), strict))
        return {*fault};
      evidence.push_back(linked.step);
      if (name.empty()) {
        program.program = linked.artifact;
        break;
      }
      program.libraries.push_back(linked.artifact);
      // Microsoft's linkers take no DLL as input. A command gives one file, so the import library takes a second link.
      if (context_.toolchain.target.libc == "msvcrt")
        linked = link(name, compiled, to_link_with, choice, runtime, true);
      if (!linked.ok())
        return {failure_of(linked)};
      to_link_with.push_back(linked.artifact);
    }
    BuiltProbe built{yes_because(evidence)};
    built.result.link_flags = runtime.link_flags;
    built.result.libraries = runtime.libraries;
    if (probe_.stage == Stage::run)
      built.program = program;
    return built;
  }

  void put_in_order() {
    Words fortran_sources;
    std::vector<std::size_t> fortran_units;
    for (std::size_t index = 0; index < units_.size(); ++index) {
      const Unit& unit = units_[index];
      if (unit.file.language != Language::fortran) {
        order_.push_back(index);
        continue;
      }
      fortran_units.push_back(index);
      if (unit.file.path.empty())
        fortran_sources.push_back(unit.code);
      else if (probe_.builtin)
        fortran_sources.emplace_back(builtin_content(unit.file.path).value_or(""));
      else
        fortran_sources.push_back(read_file(to_path(unit.file.path)).value_or(""));
    }
    independent_units_ = order_.size();
    for (const std::size_t place : module_order(fortran_sources))
      order_.push_back(fortran_units[place]);
  }

  bool links() const { return probe_.stage >= Stage::link && context_.can_link(); }
  /// An instruction set is there once the assembler has taken it, and so is a kernel that asks nothing of the linker.
  bool is_shown_by_compile(const Candidate& choice) const {
    const bool stands_alone = choice.libraries.empty() && choice.link_flags.empty() && outputs().size() == 1;
    return probe_.stage < Stage::link || probe_.kind == ProbeKind::instruction_set ||
           (probe_.kind == ProbeKind::payload && stands_alone);
  }
  BaseFlags base(Language language) const { return probe_flags(context_, probe_, language); }
  std::string place_of(const std::string& path) const {
    return probe_.builtin ? context_.invoker.builtin_path(path) : path;
  }

  /// The shared libraries in the order of their first sources, then "" for the program.
  Words outputs() const {
    Words names;
    for (const Unit& unit : units_)
      if (!unit.file.shared.empty())
        append_new(names, {unit.file.shared});
    return concat(names, {""});
  }

  Language link_language(const std::string& output) const {
    std::optional<Language> language;
    for (const Unit& unit : units_)
      if ((output.empty() || unit.file.shared == output) && unit.file.language != Language::fortran)
        language = std::max(language.value_or(Language::c), unit.file.language);
    return language.value_or(Language::fortran);
  }

  std::vector<ToolResult> compile_all(const Candidate& choice, bool as_machine_code = false) const {
    std::vector<ToolResult> compiled(units_.size());
    const std::size_t tasks = std::min(independent_units_ + 1, units_.size());
    parallel_for(tasks, context_.invoker.settings().jobs, [&](std::size_t task) {
      // The last task takes all the Fortran sources, each with the modules of those before it.
      const std::size_t end = task < independent_units_ ? task + 1 : units_.size();
      std::vector<Artifact> modules;
      for (std::size_t place = task; place < end; ++place) {
        const Unit& unit = units_[order_[place]];
        CompileJob job = job_of(unit, choice, as_machine_code);
        job.modules = modules;
        ToolResult& result = compiled[order_[place]];
        result = context_.invoker.compile(context_.compiler(unit.file.language), job);
        if (!result.ok())
          break;
        add_modules(modules, result.modules);
      }
    });
    return compiled;
  }

  std::optional<Result> fault_in_symbols(const std::vector<ToolResult>& compiled, const Candidate& choice) const {
    if (!missing_demanded_symbol(probe_, context_.toolchain.target, compiled))
      return std::nullopt;
    // An object for link-time optimisation does not list its symbols in the usual way.
    const std::vector<ToolResult> plain = compile_all(choice, true);
    for (const ToolResult& unit : plain)
      if (unit.broke())
        return failure_of(unit);
    return missing_demanded_symbol(probe_, context_.toolchain.target, plain);
  }

  CompileJob job_of(const Unit& unit, const Candidate& choice, bool as_machine_code) const {
    const SourceFile& file = unit.file;
    const Compiler& compiler = context_.compiler(file.language);
    const Dialect& dialect = dialect_of(compiler);
    Words flags = base(file.language).compile;
    // A feature probe has lost the user's -std=, so their macros do not tell what it would get.
    const bool lost_standard =
        purpose_of(probe_) == Purpose::feature && has_role(compiler.user_flags(), FlagRole::standard);
    // In a Fortran probe the standard is that of its tester.
    const Language with_standard = probe_.language == Language::fortran
                                       ? link_language("")
                                       : info_of(probe_.language).host.value_or(probe_.language);
    if (probe_.standard > 0 && file.language == with_standard && is_c_or_cxx(file.language) &&
        (lost_standard || !has_standard(compiler, probe_.standard)))
      append(flags, dialect.standard_flags(file.language, probe_.standard));
    if (!file.plain)
      append(flags, choice.flags);
    if (!file.shared.empty())
      append(flags, dialect.position_independent_flags(compiler));
    append(flags, file.flags);
    // A build compiles a built-in kernel, but never the code that checks it.
    if (probe_.builtin && file.plain && purpose_of(probe_) == Purpose::payload &&
        has_role(flags, FlagRole::makes_errors))
      append(flags, dialect.quiet_flags());
    // A target that cannot link may have no C library.
    if (probe_.kind == ProbeKind::instruction_set && !context_.can_link())
      append(flags, info_of(compiler).no_libc_header_flags);
    if (as_machine_code && info_of(compiler).has_gnu_driver)
      flags.emplace_back("-fno-lto");
    for (const std::string& definition : definitions_of(probe_, context_.catalog))
      flags.push_back("-D" + definition);
    // First of all, since a folder of the user's may hold what an earlier run or configure filled in.
    if (probe_.profile_inputs && !probe_.templates.empty())
      flags.insert(flags.begin(), "-I" + context_.invoker.folder_of(probe_.profile_inputs->files));
    for (const std::string& folder : probe_.include_dirs)
      flags.push_back("-I" + place_of(folder));
    if (probe_.kind == ProbeKind::payload && (!file.path.empty() || contains(unit.code, "buildprobe/")))
      flags.push_back("-I" + context_.invoker.builtin_path("probes/include"));
    const Depth depth = probe_.stage == Stage::preprocess ? Depth::preprocess : Depth::object;
    const std::string path = file.path.empty() ? "" : place_of(file.path);
    if (file.language == Language::fortran)
      flags = without_module_output(flags);
    return {depth, flags, unit.code, path};
  }

  ToolResult link(const std::string& output, const std::vector<ToolResult>& compiled,
                  const std::vector<Artifact>& libraries, const Candidate& choice, FortranRuntime& runtime,
                  bool for_import = false) const {
    const Language language = link_language(output);
    const BaseFlags flags = base(language);
    LinkJob job{concat(flags.compile, choice.flags),
                concat(flags.link, choice.link_flags),
                choice.libraries,
                {},
                output,
                probe_.stage == Stage::run || !output.empty(),
                for_import};
    for (std::size_t index = 0; index < units_.size(); ++index)
      if (units_[index].file.shared == output)
        job.inputs.push_back(compiled[index].artifact);
    if (output.empty())
      job.inputs.insert(job.inputs.end(), libraries.begin(), libraries.end());
    if (language != Language::fortran && uses_language(probe_, Language::fortran)) {
      // Flags that only Fortran sources were compiled with may mean nothing to this driver.
      const auto takes_flags = [](const Unit& unit) {
        return !unit.file.plain && unit.file.language != Language::fortran;
      };
      if (std::none_of(units_.begin(), units_.end(), takes_flags))
        job.flags = flags.compile;
      const Words fortran_flags = concat(base(Language::fortran).compile, choice.flags);
      runtime = fortran_runtime(context_, fortran_flags, context_.compiler(language), job);
      // A driver that does not tell its libraries must add them itself.
      if (!runtime.is_known) {
        job.flags = fortran_flags;
        return context_.invoker.link(context_.compiler(Language::fortran), job);
      }
      append_link_line(job.link_flags, job.libraries, runtime.link_flags, runtime.libraries);
    }
    if (language != Language::cuda)
      return context_.invoker.link(context_.compiler(language), job);
    std::optional<Words> cxx_flags;
    for (const Unit& unit : units_)
      if (unit.file.shared == output && unit.file.language == Language::cxx)
        cxx_flags = base(Language::cxx).compile;
    return link_with_cuda(context_, job, choice, cxx_flags);
  }

  std::optional<Result> fault_in(const ToolResult& built, Language language, bool strict) const {
    if (built.status == ToolResult::Status::crashed && built.failure == Failure::crash)
      return no_because(
          Cause::compiler_crash,
          format_text("the {} crashes on it every time: {}", tool_of(built.step), decisive_words(built.step.output)),
          {built.step});
    if (!built.ok())
      return failure_of(built);
    if (!strict || !is_standalone(language))
      return std::nullopt;
    for (const std::string& complaint :
         new_complaints(context_, context_.compiler(language), base(language), built.step))
      if (built.step.stage != Stage::link || !says_flag_is_unused(complaint))
        return ignored_flag(complaint, built.step);
    return std::nullopt;
  }

  const ProbeContext& context_;
  const Probe& probe_;
  std::vector<Unit> units_;
  /// The indices of the units: first the `independent_units_`, then the Fortran ones in the order of their modules.
  std::vector<std::size_t> order_;
  std::size_t independent_units_ = 0;
};

/// Of several failures, the one that got furthest says most.
int progress_of(const Result& failure) {
  if (failure.cause == Cause::unknown_flag)
    return 0;
  return failure.evidence.empty() || failure.evidence.back().stage != Stage::link ? 1 : 2;
}

Result ask_driver(const ProbeContext& context, const Probe& probe) {
  const Compiler& compiler = context.compiler(probe.language);
  const Words flags = base_flags(Purpose::feature, compiler, context.toolchain).compile;
  const ToolResult asked = context.invoker.query(compiler, concat(flags, probe.query));
  if (!asked.ok())
    return failure_of(asked);
  Result result = yes_because({asked.step});
  if (probe.value_prefix.empty())
    result.value = replace_all(trim(asked.printed), "\r\n", "\n");
  for (const std::string_view line : split_lines(asked.printed))
    if (!result.value && line.starts_with(probe.value_prefix))
      result.value = trim(line.substr(probe.value_prefix.size()));
  if (result.value)
    return result;
  return no_because(Cause::ignored_flag,
                    format_text("the driver printed no line that starts with '{}'", probe.value_prefix), {asked.step});
}

} // namespace

BuiltProbe build_probe(const ProbeContext& context, const Probe& probe, const Result& inherited) {
  if (probe.kind == ProbeKind::driver)
    return {ask_driver(context, probe)};
  const Compiler& compiler = context.compiler(probe.language);
  const ProgramBuilder builder(context, probe);
  std::optional<BuiltProbe> furthest;
  std::vector<Candidate> candidates = probe.candidates;
  if (candidates.empty())
    candidates.emplace_back();
  for (const Candidate& candidate : candidates) {
    if (!applies_to(candidate, compiler))
      continue;
    Candidate choice{inherited.flags, inherited.link_flags, concat(probe.libraries, candidate.libraries)};
    append_new_flags(choice.flags, concat(probe.flags, candidate.flags));
    append_new_flags(choice.link_flags, concat(probe.link_flags, candidate.link_flags));
    std::erase_if(choice.libraries, [&](const std::string& library) { return has_word(inherited.libraries, library); });
    append(choice.libraries, inherited.libraries);
    const std::vector<Words> spellings = merge_isa_flags(compiler, choice.flags);
    for (const Words& spelling : spellings) {
      choice.flags = spelling;
      // Where the flags are one choice of several, a complaint about them is reason to try the next.
      const bool strict = !probe.candidates.empty() || &spelling != &spellings.back();
      BuiltProbe built = builder.build(choice, strict);
      if (built.result.builds == Builds::yes) {
        append_link_line(choice.link_flags, choice.libraries, built.result.link_flags, built.result.libraries);
        built.result.flags = choice.flags;
        built.result.link_flags = choice.link_flags;
        built.result.libraries = choice.libraries;
        built.result.definitions = definitions_of(probe, context.catalog);
        if (probe.value_from == ValueSource::link && context.can_link())
          built.result.value = link_line_of(built.result);
      }
      if (built.result.builds != Builds::no)
        return built;
      if (!furthest || progress_of(built.result) > progress_of(furthest->result))
        furthest = std::move(built);
    }
  }
  return furthest.value_or(
      BuiltProbe{no_because(Cause::unknown_flag, "no way to ask " + compiler.id + " for it is known")});
}

CompileJob compile_job_of(const ProbeContext& context, const Probe& probe, const SourceFile& file, const Words& flags) {
  return ProgramBuilder(context, probe).job_of(file, flags);
}

void append_link_line(Words& link_flags, Words& libraries, const Words& more_flags, const Words& more_libraries) {
  if (std::search(link_flags.begin(), link_flags.end(), more_flags.begin(), more_flags.end()) == link_flags.end())
    append(link_flags, more_flags);
  std::erase_if(libraries, [&](const std::string& library) { return has_word(more_libraries, library); });
  append(libraries, more_libraries);
}

std::string dispatching_main(const Words& functions) {
  std::string declarations;
  std::string calls;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    declarations += "int " + functions[index] + "(void);\n";
    calls += format_text("  if (chosen == {}) return {}();\n", index, functions[index]);
  }
  return declarations + R"(int main(int count, char **arguments) {
  int chosen = 0;
  const char *digit;
  for (digit = count > 1 ? arguments[1] : ""; *digit; digit++) chosen = chosen * 10 + (*digit - '0');
)" + calls +
         "  return 2;\n}\n";
}

} // namespace buildprobe
