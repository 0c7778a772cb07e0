// Libraries that are named in LDFLAGS, or in CFLAGS.
//
// Autoconf and CMake put LDFLAGS before the objects. GNU ld has then not yet seen what the objects need, so it takes
// nothing from a static library, and under --as-needed forgets a shared one. Our own links have the libraries last, so
// we would answer yes where the configure answers no. A program that calls a function of the library is linked both
// ways.
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/toolchain/scripted_build.hpp"
#include "diagnose/wording.hpp"
#include "model/language.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

/// The file that the linker most likely takes for a library. It only serves to learn a function's name.
std::optional<std::string> file_of_library(const ToolchainUnderTest& tested, const Compiler& compiler,
                                           const Words& library) {
  const auto is_file = [](const std::string& path) { return file_state(path).kind == FileState::Kind::file; };
  if (!library[0].starts_with('-'))
    return anchored_flags(compiler, library, FlagsFor::linker).front();
  const std::string name = argument_of(library);
  Words names{"lib" + name + ".so", "lib" + name + ".dll.a", "lib" + name + ".a"};
  if (name.starts_with(':'))
    names = {name.substr(1)};
  for (const std::string& folder : library_folders(compiler))
    for (const std::string& file : names)
      if (const std::string path = format_text("{}/{}", folder, file); is_file(path))
        return path;
  for (const std::string& file : names) {
    const Words question = concat(toolchain_flags(compiler.user_flags()), {"-print-file-name=" + file});
    if (const std::string path(trim(tested.invoker.query(compiler, question).printed)); path != file && is_file(path))
      return path;
  }
  return std::nullopt;
}

/// The first and the last by name, since the C library may have one of them too.
Words some_functions_of(const ToolchainUnderTest& tested, const Compiler& compiler, const std::string& file) {
  const Outcome listed = tested.invoker.execute({.words = {"nm", "-P", file.ends_with(".a") ? "-g" : "-D", file},
                                                 .environment = {{"LC_ALL", "C"}},
                                                 .timeout = tested.invoker.settings().timeout,
                                                 .inherited = compiler.context.environment});
  Words functions;
  for (const std::string_view line : split_lines(listed.output)) {
    const std::vector<std::string_view> fields = split(line, ' ');
    std::string_view name = fields[0].substr(0, fields[0].find("@@"));
    if (has_leading_underscore(compiler.target) && name.starts_with('_'))
      name.remove_prefix(1);
    if (fields.size() > 1 && fields[1] == "T" && is_identifier(name) && !is_one_of(name, {"_init", "_fini", "main"}))
      functions.emplace_back(name);
  }
  if (functions.size() > 2)
    functions = {functions.front(), functions.back()};
  return functions;
}

/// A library, or an option that acts on the libraries after it.
bool belongs_in_libs(const Words& group) {
  return role_of(group) == FlagRole::library ||
         contains_any(group.back(), {"-Bstatic", "-Bdynamic", "-start-group", "-end-group", "-whole-archive"});
}

Compiler with_libraries_in_libs(Compiler compiler) {
  const Words ldflags = compiler.ldflags();
  compiler.libs = concat(filter_flags(concat(compiler.flags, ldflags), belongs_in_libs), compiler.libs);
  compiler.flags = filter_flags(compiler.flags, std::not_fn(belongs_in_libs));
  compiler.link_flags = concat(filter_flags(ldflags, std::not_fn(belongs_in_libs)), compiler.libs);
  return compiler;
}

ScriptedBuild link_caller(const ToolchainUnderTest& tested, const Compiler& compiler, const std::string& function) {
  // With a name of our own in the source, the compiler cannot take the function for one of its builtins.
  const std::string source = format_text("int call(void) __asm__(\"{}{}\");\nint main(void) {{ return call(); }}",
                                         has_leading_underscore(compiler.target) ? "_" : "", function);
  ScriptedBuild build(tested);
  const Artifact object = build.compile(compiler, compiler.user_flags(), "main", source);
  build.link(compiler, link_as_builds_do(tested, compiler, {object}));
  return build;
}

} // namespace

Findings check_library_order(const ToolchainUnderTest& tested) {
  const Toolchain& toolchain = tested.toolchain;
  if (tested.compilers().empty() || toolchain.request.compile_only || toolchain.request.ldflags_follow_objects)
    return {};
  const Compiler compiler = tested.compilers().front();
  // The linkers of Apple and Microsoft search every library for every symbol.
  if (compiler.dialect != DialectId::gnu || is_one_of(compiler.target.os, {"macos", "ios"}))
    return {};
  const Words early = concat(compiler.flags, compiler.ldflags());
  const Compiler mended = with_libraries_in_libs(compiler);
  Finding finding{.code = "library-in-ldflags", .fix_tested = true};
  Words unread;
  for (const Words& library : group_flags(own_libraries(early))) {
    const std::optional<std::string> file = file_of_library(tested, compiler, library);
    const Words functions = file ? some_functions_of(tested, compiler, *file) : Words{};
    if (functions.empty())
      append(unread, library);
    for (const std::string& function : functions) {
      const ScriptedBuild as_given = link_caller(tested, compiler, function);
      if (as_given.ok() || !link_caller(tested, mended, function).ok())
        continue;
      append_new_flags(finding.culprits, library);
      if (finding.reproduce.empty()) {
        finding.evidence = excerpt(as_given.messages(), lines_of_first_error);
        finding.reproduce = as_given.script();
      }
      break;
    }
  }
  if (finding.culprits.empty() && !unread.empty())
    return {not_examined(format_text("nm found no function to call in {}", join(unread, " ")))};
  if (finding.culprits.empty())
    return {};
  const bool is_in_ldflags = has_word(compiler.link_flags, finding.culprits.back());
  const std::string variable = is_in_ldflags ? "LDFLAGS" : info_of(compiler.language).flags_variable;
  finding.message = format_text("Autoconf and CMake put {} before the objects, where the linker drops {}: their "
                                "checks and links will not find its functions (stage: linker)",
                                variable, join(finding.culprits, " "));
  finding.fix = format_text("Move {} from {} to LIBS, which CMake calls CMAKE_<LANG>_STANDARD_LIBRARIES",
                            quote_command(filter_flags(early, belongs_in_libs)), variable);
  return {finding};
}

} // namespace buildprobe
