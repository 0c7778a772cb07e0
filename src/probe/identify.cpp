#include "probe/identify.hpp"

#include "base/host.hpp"
#include "base/quote.hpp"
#include "exec/parallel.hpp"
#include "model/macro_tests.hpp"
#include "model/names.hpp"
#include "model/question.hpp"
#include "probe/sanity.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/messages.hpp"

namespace buildprobe {
namespace {

std::vector<Words> commands_to_try(const ToolchainRequest& request, Language language) {
  const bool is_c = language == Language::c;
  if (const Words& given = is_c ? request.cc : request.cxx; !given.empty())
    return {given};
  if (const Words& other = is_c ? request.cxx : request.cc; !other.empty())
    return sibling_commands(without_roles(other, {FlagRole::standard}), language);
  std::vector<Words> usual =
      is_c ? std::vector<Words>{{"cc"}, {"gcc"}, {"clang"}} : std::vector<Words>{{"c++"}, {"g++"}, {"clang++"}};
  if (host_os() == "windows")
    usual.insert(usual.begin(), {"cl"});
  return usual;
}

std::optional<Compiler> find_compiler(const ToolchainRequest& request, Language language, bool needed) {
  const bool is_c = language == Language::c;
  Words absent;
  for (const Words& command : commands_to_try(request, language)) {
    std::string missing;
    Compiler compiler = locate_compiler(language, command, missing);
    compiler.flags = is_c ? request.cflags : request.cxxflags;
    compiler.link_flags = request.ldflags;
    if (missing.empty())
      return compiler;
    absent.push_back("'" + missing + "'");
  }
  if (!needed)
    return std::nullopt;
  throw SystemError(std::string(is_c ? "no C compiler: " : "no C++ compiler: ") +
                    (absent.empty() ? "the other compiler has no sibling" : "cannot find " + join(absent, " or ")) +
                    "; install it, or name one with " + (is_c ? "--cc or CC" : "--cxx or CXX"));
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

std::string identify_linker(Invoker& invoker, const Compiler& compiler, const Words& flags, const Words& link_flags) {
  if (!is_one_of(compiler.id, {"gcc", "clang", "apple-clang"}))
    return {};
  const bool apple = is_one_of(compiler.target.os, {"macos", "ios"});
  const auto selecting = [](const Words& group) { return role_of(group) == FlagRole::selects_toolchain; };
  const LinkJob job{filter_flags(flags, selecting),
                    concat(filter_flags(link_flags, selecting), {apple ? "-Wl,-v" : "-Wl,--version"})};
  return read_linker_identity(invoker.link(compiler, job).step.output);
}

void identify(Invoker& invoker, Compiler& compiler, const Toolchain& toolchain, const Catalog& catalog) {
  const Words all = without_roles(expand_response_files(compiler.user_flags(), toolchain.folder),
                                  {FlagRole::enables_warning, FlagRole::hides_warning, FlagRole::makes_errors});
  const Words selecting =
      filter_flags(all, [](const Words& group) { return role_of(group) == FlagRole::selects_toolchain; });
  Words flags;
  for (const Words& attempt : {all, selecting, Words{}}) {
    flags = attempt;
    const ToolResult built = preprocess_identity(invoker, compiler, flags, catalog);
    // Going on would take a crash for an unknown target, and every instruction set for that of another.
    if (built.broke())
      throw SystemError("the " + name_of(compiler.language) + " compiler does not work: `" +
                        quote_command(built.step.command) + "` ended with: " + built.step.end + "\n" +
                        decisive_line(built.step.output));
    if (built.ok())
      break;
  }
  // Clang for MSVC's ABI has two drivers, and only one takes options with a slash.
  if (compiler.macros.contains("_MSC_VER") &&
      invoker.compile(compiler, {Depth::preprocess, concat(flags, {"/nologo"}), "\n"}).ok())
    compiler.dialect = DialectId::cl;
  read_identity(compiler);
  if (compiler.id == "cc" && compiler.target.arch == "unknown" && toolchain.request.runner.empty()) {
    compiler.target.arch = host_arch();
    compiler.target.os = host_os();
  }
  if (compiler.id != "cc" && compiler.id != "msvc")
    compiler.triple = invoker.triple(compiler, flags);
  if (!toolchain.request.compile_only)
    compiler.linker =
        identify_linker(invoker, compiler, flags, expand_response_files(compiler.link_flags, toolchain.folder));
}

/// Uses an idle core for the sanity check that follows. For Linux its commands do not depend on the compiler's
/// identity.
void start_on_control(Invoker& invoker, const Compiler& compiler, bool compile_only) {
  if (contains(invoker.triple(compiler, compiler.user_flags()), "-linux-"))
    build_control(invoker, compiler, compile_only);
}

std::optional<Compiler> identify_cuda(Invoker& invoker, const Toolchain& toolchain) {
  const ToolchainRequest& request = toolchain.request;
  const auto host = toolchain.compilers.find(Language::cxx);
  std::string missing;
  Compiler cuda = locate_compiler(Language::cuda, request.cuda.empty() ? Words{"nvcc"} : request.cuda, missing);
  if (!missing.empty() || host == toolchain.compilers.end())
    return std::nullopt;
  cuda.id = "nvcc";
  cuda.dialect = DialectId::nvcc;
  cuda.target = host->second.target;
  cuda.flags = request.cudaflags;
  cuda.link_flags = request.ldflags;
  const Compiler host_compiler =
      request.cuda_host.empty() ? host->second : locate_compiler(Language::cxx, request.cuda_host, missing);
  append(cuda.arguments, {"-ccbin", host_compiler.program.front()});
  for (const std::string& flag : anchor_paths(host_compiler.arguments, toolchain.folder))
    cuda.arguments.push_back("-Xcompiler=" + flag);
  const std::string banner = invoker.query(cuda, {"--version"}).printed;
  if (const std::size_t at = banner.find(", V"); at != std::string::npos)
    cuda.version = banner.substr(at + 3, banner.find_first_not_of("0123456789.", at + 3) - at - 3);
  return cuda;
}

void add_languages(const Question& question, const Catalog& catalog, std::set<std::string>& visited,
                   std::set<Language>& languages) {
  if (question.kind != QuestionKind::probe && question.kind != QuestionKind::glob) {
    languages.insert(question.kind == QuestionKind::cxxflag ? Language::cxx : Language::c);
    return;
  }
  for (auto next = question.kind == QuestionKind::glob ? catalog.probes.begin() : catalog.probes.find(question.subject);
       next != catalog.probes.end(); ++next) {
    const Probe& probe = next->second;
    if (glob_matches(question.subject, probe.id) && visited.insert(probe.id).second) {
      languages.insert(probe.language);
      for (const SourceFile& source : probe.sources)
        languages.insert(source.language);
      for (const std::string& need : probe.needs)
        add_languages(parse_question(need, catalog), catalog, visited, languages);
    }
    if (question.kind == QuestionKind::probe)
      break;
  }
}

} // namespace

Toolchain identify_toolchain(Invoker& invoker, const ToolchainRequest& request, const Catalog& catalog,
                             const std::set<Language>& needed, const std::set<Language>& wanted) {
  Toolchain toolchain{request, {}, {}, path_text(fs::current_path())};
  std::vector<Compiler*> found;
  for (const Language language : {Language::c, Language::cxx})
    if (needed.contains(language) || wanted.contains(language))
      if (const auto compiler = find_compiler(request, language, needed.contains(language)))
        found.push_back(&(toolchain.compilers[language] = *compiler));
  if (found.empty())
    return identify_toolchain(invoker, request, catalog, {Language::c}, wanted);
  const Compiler first = *found.front();
  parallel_for(found.size() + 1, invoker.settings().jobs, [&](std::size_t index) {
    if (index < found.size())
      identify(invoker, *found[index], toolchain, catalog);
    else if (found.size() == 1)
      start_on_control(invoker, first, request.compile_only);
  });
  toolchain.target = found.front()->target;
  if (needed.contains(Language::cuda) || wanted.contains(Language::cuda))
    if (const auto cuda = identify_cuda(invoker, toolchain))
      toolchain.compilers[Language::cuda] = *cuda;
  return toolchain;
}

std::set<Language> languages_for(const Words& questions, const Catalog& catalog) {
  std::set<Language> languages;
  std::set<std::string> visited;
  for (const std::string& question : questions)
    add_languages(parse_question(question, catalog), catalog, visited, languages);
  if (languages.contains(Language::cuda))
    languages.insert(Language::cxx);
  return languages;
}

} // namespace buildprobe
