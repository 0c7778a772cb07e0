// A compiler is known by what it reports and not by its path: cc, gcc and ccache's link may be one compiler, and the
// file at one path may have been upgraded since it was probed.
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/wording.hpp"
#include "exec/parallel.hpp"
#include "model/language.hpp"
#include "verify/passes.hpp"

#include <algorithm>

namespace buildprobe::verify {
namespace {

bool is_same_target(const Target& left, const Target& right) {
  return left.arch == right.arch && left.os == right.os && left.pointer_size == right.pointer_size;
}

bool is_probed_compiler(const Compiler& used, const Compiler& probed) {
  std::error_code error;
  // One that we do not know reports nothing to tell it by.
  if (probed.id == "cc")
    return !probed.program.empty() &&
           fs::equivalent(to_path(used.program.front()), to_path(probed.program.front()), error);
  return used.id == probed.id && used.version == probed.version && is_same_target(used.target, probed.target) &&
         used.target.libc == probed.target.libc;
}

std::string compiler_in_words(const Compiler& compiler) {
  return format_text("{} ({} {} for {} {}, {})", quote_command(compiler.program), compiler.id, compiler.version,
                     compiler.target.arch, compiler.target.os, compiler.target.libc);
}

/// Tools that a build runs may come from another compiler, so that is a fault only if the probed one compiles nothing.
void check_language(Examination& examination, Language language, const std::vector<const Meaning*>& used) {
  const std::string& title = info_of(language).title;
  const auto probed = examination.report.toolchain.compilers.find(language);
  if (probed == examination.report.toolchain.compilers.end()) {
    examination.add_unexamined(format_text("The {} compiler", title), "the profile asked nothing of that language");
    return;
  }
  Words others;
  std::size_t count = 0;
  for (const Meaning* meaning : used)
    if (!is_probed_compiler(meaning->compiler, probed->second)) {
      append_new(others, {compiler_in_words(meaning->compiler)});
      ++count;
    }
  if (count == 0)
    return;
  Finding finding{.code = "other-compiler",
                  .message = format_text("The build compiles {} with {}, but buildprobe probed {}", title,
                                         listing(others), compiler_in_words(probed->second)),
                  .fix = "Run buildprobe with the build's compiler, or configure a new folder with the probed one"};
  if (count < used.size())
    finding = {.code = "other-compiler",
               .severity = Severity::note,
               .message = format_text("{} of {} in {} use {}, which was not probed", count,
                                      counted(used.size(), "compile"), title, listing(others)),
               .fix = "Nothing, if they make tools for the build itself"};
  examination.findings.push_back(finding);
}

} // namespace

std::vector<JudgedUnit> check_compilers(Examination& examination) {
  const ConfiguredBuild& build = examination.build;
  const std::vector<CompileUnit>& units = build.compiles.units;
  std::vector<const Meaning*> meanings(units.size());
  parallel_for(units.size(), examination.meanings.jobs(),
               [&](std::size_t index) { meanings[index] = &examination.meanings.of(units[index]); });

  std::vector<JudgedUnit> judged;
  bool hides_features = false;
  std::map<Language, std::vector<const Meaning*>> by_language;
  for (std::size_t index = 0; index < units.size(); ++index) {
    const Meaning& meaning = *meanings[index];
    if (!meaning.obstacle.empty())
      continue;
    by_language[units[index].language].push_back(&meaning);
    hides_features = hides_features || !meaning.tells_features();
    if (meaning.compiler.target.arch == examination.report.toolchain.target.arch)
      judged.push_back({&units[index], meaning.features});
  }
  if (hides_features)
    examination.add_unexamined("Which instruction sets the Fortran sources use",
                               "their compiler has no macros for them");
  if (by_language.empty())
    for (const auto& [language, command] : build.compilers) {
      const Meaning& meaning =
          examination.meanings.of({.folder = build.folder, .language = language, .command = command});
      if (meaning.obstacle.empty())
        by_language[language].push_back(&meaning);
      else
        examination.add_unexamined(format_text("The {} compiler", info_of(language).title), meaning.obstacle);
    }
  for (const auto& [language, used] : by_language)
    check_language(examination, language, used);
  return judged;
}

} // namespace buildprobe::verify
