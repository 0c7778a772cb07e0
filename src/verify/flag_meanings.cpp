#include "verify/flag_meanings.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "model/macro_tests.hpp"
#include "probe/identify.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>
#include <cctype>

namespace buildprobe::verify {

Words except(Words words, const Words& others) {
  std::erase_if(words, [&](const std::string& word) { return has_word(others, word); });
  return words;
}

bool has_all(const Words& words, const Words& wanted) {
  return std::all_of(wanted.begin(), wanted.end(), [&](const std::string& word) { return has_word(words, word); });
}

bool bears_on_target(const Words& group) {
  const std::string& flag = group.front();
  if (flag == "-Xclang")
    return starts_with_any(group.back(), {"-target-feature", "+", "-fopenmp"});
  // Intel's -xCORE-AVX2 and -xHost, but not -xc.
  if (flag.size() > 2 && flag.starts_with("-x"))
    return std::isupper(static_cast<unsigned char>(flag[2])) != 0;
  if (flag.starts_with("-f"))
    return !contains(flag, "=") || flag.starts_with("-fopenmp");
  return (flag.starts_with("-m") && !flag.starts_with("-mllvm")) || role_of(group) == FlagRole::selects_toolchain ||
         starts_with_any(flag, {"/arch:", "-arch:", "/clang:-m", "/openmp", "-openmp", "-qopenmp", "-Xarch_",
                                "-pthread", "-Xpreprocessor", "--config"});
}

Compiler compiler_of(const CompileUnit& unit) {
  std::string missing;
  Compiler compiler = locate_compiler(unit.language, unit.command, missing, {unit.folder});
  compiler.launcher.clear();
  const std::string name = to_lower(path_text(to_path(compiler.program.front()).stem()));
  if (name == "cl" || name.starts_with("clang-cl") || has_word(compiler.arguments, "--driver-mode=cl"))
    compiler.dialect = DialectId::cl;
  return compiler;
}

const Meaning& FlagMeanings::of(const CompileUnit& unit, const Words& more) {
  Compiler compiler = compiler_of(unit);
  Words flags = filter_flags(concat(compiler.arguments, more), bears_on_target);
  compiler.arguments.clear();
  flags = anchored_flags(compiler, flags);
  const std::string key =
      format_text("{} {}", static_cast<int>(unit.language), quote_command(concat(compiler.program, flags)));
  return *meanings_.get(key, [&] { return ask(compiler, flags); });
}

const Meaning& FlagMeanings::of_probed(const Words& flags) {
  static const Meaning none{.obstacle = "the profile names no compiler"};
  if (probed_.compilers.empty())
    return none;
  const Compiler& compiler = probed_.compilers.begin()->second;
  const std::string folder = WorkingContext{}.absolute_folder();
  const Words command = concat(compiler.program, expand_response_files(compiler.user_flags(), folder));
  return of({.folder = folder, .language = compiler.language, .command = command}, flags);
}

Meaning FlagMeanings::ask(Compiler compiler, const Words& flags) {
  if (file_state(compiler.program.front()).kind != FileState::Kind::file)
    return {compiler, {}, format_text("the compiler {} is not there", compiler.program.front())};
  if (compiler.language == Language::fortran) {
    const ToolchainRequest request{
        .fc = compiler.program, .fflags = flags, .compile_only = true, .context = compiler.context};
    try {
      compiler = identify_toolchain(invoker_, request, catalog_, {Language::fortran}).compilers.at(Language::fortran);
    } catch (const UnusableCompiler& error) {
      return {compiler, {}, error.what()};
    }
    return {compiler, targeted_features(catalog_, compiler), ""};
  }
  CompileJob job{Depth::preprocess, concat(flags, {"-w", "-dM"}), identity_source(nullptr)};
  if (compiler.dialect == DialectId::cl) {
    Words names{"_OPENMP"};
    for (const auto& entry : catalog_.probes)
      for (const MacroTest& test : parse_macro_tests(entry.second.macro))
        append_new(names, {test.name});
    job = {Depth::preprocess, flags, identity_source(&names)};
  }
  const ToolResult result = invoker_.compile(compiler, job);
  compiler.macros = read_macros(result.printed);
  if (!result.ok() || compiler.macros.empty())
    return {compiler,
            {},
            format_text("`{}` does not tell its macros: {}", quote_command(concat(compiler.program, flags)),
                        decisive_line(result.step.output))};
  read_identity(compiler);
  return {compiler, targeted_features(catalog_, compiler), ""};
}

} // namespace buildprobe::verify
