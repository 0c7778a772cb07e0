// A compiler's name says little: `cc` may be anything, and flags can change its target. So it is asked, by
// preprocessing a small source under the user's flags and reading the macros. Those flags may be the very thing that is
// broken, so there are two fallbacks: only the flags that choose the toolchain, and then none.
#include "probe/identify.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "exec/parallel.hpp"
#include "model/language.hpp"
#include "model/macro_tests.hpp"
#include "model/names.hpp"
#include "model/question.hpp"
#include "probe/cuda/setup.hpp"
#include "probe/sanity.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/variables.hpp"

namespace buildprobe {
namespace {

std::vector<Words> commands_to_try(const ToolchainRequest& request, Language language, bool needs_fortran) {
  if (const Words& given = request.*info_of(language).command; !given.empty())
    return {given};
  std::vector<Words> usual;
  if (const Words other = command_of_another_language(request, language); !other.empty()) {
    usual = sibling_commands(other, language);
    // Clang is mostly used with gfortran.
    if (!info_of(language).on_request)
      return usual;
  } else if (needs_fortran && contains(join(request.fc, " "), "-gfortran")) {
    // Its name starts with a target, for which `cc` may not build.
    usual = sibling_commands(without_roles(request.fc, {FlagRole::standard}), language);
  }
  if (host_os() == "windows" && is_c_or_cxx(language))
    usual.push_back({"cl"});
  for (const std::string& name : info_of(language).usual_compilers)
    usual.push_back({name});
  return usual;
}

std::optional<Compiler> find_compiler(const ToolchainRequest& request, const LanguageInfo& row,
                                      const std::set<Language>& needed) {
  Words absent;
  for (const Words& command : commands_to_try(request, row.language, needed.contains(Language::fortran))) {
    std::string missing;
    Compiler compiler = locate_compiler(row.language, command, missing, request.context);
    compiler.flags = request.*row.flags;
    compiler.link_flags = concat(request.ldflags, request.libs);
    compiler.libs = request.libs;
    if (missing.empty())
      return compiler;
    absent.push_back("'" + missing + "'");
  }
  if (!needed.contains(row.language) || (row.on_request && (request.*row.command).empty()))
    return std::nullopt;
  const std::string why = absent.empty() ? "the other compiler has no sibling" : "cannot find " + join(absent, " or ");
  throw UnusableCompiler(Cause::missing_tool, format_text("no {} compiler: {}; install it, or name one with {} or {}",
                                                          row.title, why, row.compiler_option, row.compiler_variable));
}

/// With -dM where the compiler knows it, else by spelling out the macros that matter.
ToolResult preprocess_identity(Invoker& invoker, Compiler& compiler, const Words& flags, const Catalog& catalog) {
  ToolResult built = invoker.compile(compiler, {Depth::preprocess, concat(flags, {"-dM"}), identity_source(nullptr)});
  // A target whose C library is not installed is still that target.
  if (built.status == ToolResult::Status::failed)
    built = invoker.compile(compiler, {Depth::preprocess, concat(flags, {"-dM"}), "\n"});
  compiler.macros = read_macros(built.printed);
  if ((built.ok() && !compiler.macros.empty()) || built.status == ToolResult::Status::timed_out)
    return built;
  Words names;
  for (const auto& entry : catalog.probes)
    for (const MacroTest& test : parse_macro_tests(entry.second.macro))
      append_new(names, {test.name});
  built = invoker.compile(compiler, {Depth::preprocess, flags, identity_source(&names)});
  compiler.macros = read_macros(built.printed);
  return built;
}

/// gfortran defines no macro for its target or instruction sets in Fortran, but its driver also preprocesses C.
ToolResult preprocess_fortran_identity(Invoker& invoker, Compiler& compiler, Words flags, const Catalog& catalog) {
  std::erase_if(flags, [](const std::string& flag) { return is_one_of(flag, {"-nocpp", "-fpreprocessed"}); });
  ToolResult built = invoker.compile(compiler, {Depth::preprocess, concat(flags, {"-dM"}), "\n"});
  compiler.macros = read_macros(built.printed);
  if (built.ok() && compiler.macros.contains("__GFORTRAN__")) {
    Compiler as_c = compiler;
    as_c.language = Language::c;
    if (preprocess_identity(invoker, as_c, flags, catalog).ok())
      compiler.macros.merge(as_c.macros);
  }
  return built;
}

std::string identify_linker(Invoker& invoker, const Compiler& compiler, const Words& flags, const Words& link_flags) {
  if (!info_of(compiler).has_gnu_driver)
    return {};
  const std::string version_flag = is_one_of(compiler.target.os, {"macos", "ios"}) ? "-Wl,-v" : "-Wl,--version";
  const LinkJob job{toolchain_flags(flags), concat(toolchain_flags(link_flags), {version_flag})};
  // gfortran refuses to link nothing into a named file.
  if (compiler.language == Language::fortran)
    return read_linker_identity(invoker.query(compiler, concat(job.flags, job.link_flags)).step.output);
  return read_linker_identity(invoker.link(compiler, job).step.output);
}

void identify(Invoker& invoker, Compiler& compiler, const Toolchain& toolchain, const Catalog& catalog) {
  const Words all = without_roles(expand_response_files(compiler.user_flags(), toolchain.folder),
                                  {FlagRole::enables_warning, FlagRole::hides_warning, FlagRole::makes_errors});
  const bool is_fortran = compiler.language == Language::fortran;
  Words flags;
  for (const Words& attempt : {all, toolchain_flags(all), Words{}}) {
    flags = attempt;
    const ToolResult built = is_fortran ? preprocess_fortran_identity(invoker, compiler, flags, catalog)
                                        : preprocess_identity(invoker, compiler, flags, catalog);
    // Going on would take a crash for an unknown target, and every instruction set for that of another.
    if (built.broke()) {
      const Cause cause = built.status == ToolResult::Status::timed_out ? Cause::timeout : Cause::compiler_crash;
      throw UnusableCompiler(cause, format_text("the {} compiler does not work: `{}` ended with: {}\n{}",
                                                name_of(compiler.language), quote_command(built.step.command),
                                                built.step.end, decisive_line(built.step.output)));
    }
    if (built.ok())
      break;
  }
  // Clang for MSVC's ABI has two drivers, and only one takes options with a slash.
  if (compiler.macros.contains("_MSC_VER") && !is_fortran &&
      invoker.compile(compiler, {Depth::preprocess, concat(flags, {"/nologo"}), "\n"}).ok())
    compiler.dialect = DialectId::cl;
  read_identity(compiler);
  // A compiler that says nothing of its target most likely builds for this machine.
  if (compiler.id == "cc" && compiler.target.arch == "unknown" && toolchain.request.runner.empty()) {
    compiler.target.arch = host_arch();
    compiler.target.os = host_os();
  }
  if (info_of(compiler).names_triple)
    compiler.triple = invoker.triple(compiler, flags);
  if (is_fortran && !compiler.macros.contains("__STDC__")) {
    if (!compiler.triple.empty())
      compiler.target = target_of_triple(compiler.triple);
    else if (!compiler.macros.contains("__SIZEOF_POINTER__"))
      compiler.target.pointer_size = target_of_triple(compiler.target.arch).pointer_size;
  }
  if (!toolchain.request.compile_only)
    compiler.linker =
        identify_linker(invoker, compiler, flags, expand_response_files(compiler.link_flags, toolchain.folder));
}

/// For a compiler that is not identified yet.
bool builds_for_linux(Invoker& invoker, const Compiler& compiler) {
  return contains(invoker.triple(compiler, compiler.user_flags()), "-linux-");
}

/// Uses an idle core for the sanity check that follows. For Linux its commands do not depend on the compiler's
/// identity.
void start_on_control(Invoker& invoker, const Compiler& compiler, bool compile_only, Stage last_stage) {
  if (!builds_for_linux(invoker, compiler))
    return;
  if (compile_only || last_stage == Stage::link)
    build_control(invoker, compiler, compile_only);
  else
    compile_of_control(invoker, compiler);
}

/// One that was found on PATH is of no use beside a cross compiler for C.
void drop_fortran_for_other_target(Toolchain& toolchain) {
  const auto fortran = toolchain.compilers.find(Language::fortran);
  if (fortran == toolchain.compilers.end() || !toolchain.request.fc.empty())
    return;
  const Target& own = fortran->second.target;
  const Target& target = toolchain.target;
  const bool is_other_libc = own.libc != target.libc && own.libc != "unknown" && target.libc != "unknown";
  if (are_other_machines(own, target) || is_other_libc)
    toolchain.compilers.erase(fortran);
}

void add_languages(const Question& question, const Catalog& catalog, std::set<std::string>& visited,
                   std::set<Language>& found) {
  const auto add_probe = [&](const Probe& probe) {
    if (!visited.insert(probe.id).second)
      return;
    found.insert(probe.language);
    for (const SourceFile& source : probe.sources)
      found.insert(source.language);
    for (const std::string& need : probe.needs)
      add_languages(parse_question(need, catalog), catalog, visited, found);
  };
  if (question.kind == CheckKind::probe) {
    add_probe(catalog.probes.at(question.subject));
  } else if (question.kind == CheckKind::glob) {
    for (const auto& [id, probe] : catalog.probes)
      if (glob_matches(question.subject, id))
        add_probe(probe);
  } else if (question.kind != CheckKind::program) {
    found.insert(question.language);
  }
}

} // namespace

Toolchain identify_toolchain(Invoker& invoker, ToolchainRequest request, const Catalog& catalog,
                             const std::set<Language>& needed, const std::set<Language>& wanted, Stage control_stage) {
  request.context = with_anchored_variables(request.context);
  Toolchain toolchain{request, {}, {}, request.context.absolute_folder()};
  std::vector<Compiler*> found;
  // A Fortran compiler that we choose must have the target of the compilers that the user chose.
  const bool chooses_fortran = needed.contains(Language::fortran) && request.fc.empty();
  for (const LanguageInfo& row : languages()) {
    const bool gives_target = chooses_fortran && found.empty() && !(request.*row.command).empty();
    if (!row.host && (needed.contains(row.language) || wanted.contains(row.language) || gives_target))
      if (const auto compiler = find_compiler(request, row, needed))
        found.push_back(&(toolchain.compilers[row.language] = *compiler));
  }
  if (found.empty())
    return identify_toolchain(invoker, request, catalog, {Language::c}, wanted, control_stage);
  // The control of C++ takes as long as all else here, for the link with its library. So it starts first.
  std::vector<std::function<void()>> steps;
  steps.reserve(2 * found.size());
  for (Compiler* compiler : found)
    steps.emplace_back([&, compiler] { identify(invoker, *compiler, toolchain, catalog); });
  for (const Compiler* compiler : found)
    if (invoker.settings().jobs > 1 && (found.size() == 1 || is_c_or_cxx(compiler->language)))
      steps.emplace(compiler->language == Language::cxx ? steps.begin() : steps.end(), [&, unidentified = *compiler] {
        start_on_control(invoker, unidentified, request.compile_only, control_stage);
      });
  parallel_for(steps.size(), invoker.settings().jobs, [&](std::size_t index) { steps[index](); });
  toolchain.target = found.front()->target;
  drop_fortran_for_other_target(toolchain);
  if (needed.contains(Language::cuda) || wanted.contains(Language::cuda))
    add_cuda_compiler(invoker, toolchain);
  return toolchain;
}

void survey_compiler(Invoker& invoker, ToolchainRequest request, Language language) {
  request.context = with_anchored_variables(request.context);
  const std::optional<Compiler> compiler = find_compiler(request, info_of(language), {});
  if (compiler && builds_for_linux(invoker, *compiler) && invoker.store().enabled())
    invoker.inputs_of(*compiler, CompileJob{.flags = compiler->user_flags()});
}

std::set<Language> languages_for(const Words& questions, const Catalog& catalog) {
  std::set<Language> found;
  std::set<std::string> visited;
  for (const std::string& question : questions)
    add_languages(parse_question(question, catalog), catalog, visited, found);
  for (const LanguageInfo& row : languages())
    if (row.host && found.contains(row.language))
      found.insert(*row.host);
  return found;
}

} // namespace buildprobe
