#include "probe/libraries/static_libraries.hpp"

#include "base/format.hpp"
#include "base/quote.hpp"
#include "probe/libraries/link_needs.hpp"
#include "toolchain/flags.hpp"

namespace buildprobe {
namespace {

/// Takes in every member, since a build may call any of them.
Words as_whole_archive(const std::string& library) {
  return {"-Wl,--allow-multiple-definition,--whole-archive", library, "-Wl,--no-whole-archive"};
}

bool has_elf_linker(const Compiler& compiler) {
  return is_gnu_compatible_linker(compiler.linker) &&
         !is_one_of(compiler.target.os, {"windows", "cygwin", "macos", "ios", "none", "wasi", "emscripten"});
}

Finding rebuild_with_pic(const std::string& library, const char* cannot_go_into, const Step& step) {
  return {.code = "library-not-pic",
          .message = format_text("{} is a static library that was compiled without -fPIC, so it cannot go into {}",
                                 library, cannot_go_into),
          .fix = "Build that library again with -fPIC, or use a shared build of it",
          .evidence = decisive_line(step.output)};
}

Finding needs_finding(const std::string& library, const Words& undefined, const std::optional<LibraryLine>& needs,
                      const Step& failed) {
  Finding finding{.code = "library-needs-more",
                  .message = format_text("{} does not link alone: it needs {}", library, some_symbols(undefined)),
                  .fix = "Name the library that has those after it, in LIBS",
                  .evidence = decisive_line(failed.output)};
  if (needs) {
    finding.fix = format_text("Link {} after it", quote_command(needs->words()));
    finding.fix_tested = true;
  }
  return finding;
}

/// For a link that failed on other symbols than the one that was asked for.
void supply_needs(const LinkTrial& trial, const Question& question, const std::string& function, Result& result) {
  const bool names_library = question.kind == CheckKind::library;
  LibraryLine line = names_library ? LibraryLine{{}, {question.subject}} : trial.libs();
  const ToolResult alone = trial.link({function}, line);
  const Words undefined = trial.undefined_in(alone);
  if (alone.ok() || undefined.empty() || has_word(undefined, function))
    return;
  const std::optional<LibraryLine> needs = find_link_needs(trial, {function}, line);
  const std::string library = names_library ? "-l" + question.subject : "The library that has " + function;
  Finding finding = needs_finding(library, undefined, needs, alone.step);
  // A function: question is about the user's link line as it stands.
  if (needs && names_library) {
    line = followed_by(line, *needs);
    result = yes_because({alone.step, trial.link({function}, line).step});
    result.link_flags = line.link_flags;
    result.libraries = line.libraries;
    finding.severity = Severity::note;
  } else {
    result.reason = format_text("{} is there, but its library needs {}", function, some_symbols(undefined));
  }
  result.findings.push_back(finding);
}

/// Only with a cure: a library may have members for other uses, whose needs no build meets.
std::optional<Finding> unmet_needs_finding(const LinkTrial& trial, const std::string& library) {
  LinkTrial whole = trial;
  whole.flags.link = concat(as_whole_archive(library), trial.flags.link);
  const ToolResult alone = whole.link({}, {});
  const Words undefined = trial.undefined_in(alone);
  if (undefined.empty())
    return std::nullopt;
  const std::optional<LibraryLine> needs = find_link_needs(whole, {}, parse_library_line({library}));
  if (!needs || needs->empty())
    return std::nullopt;
  Finding finding = needs_finding(library, undefined, needs, alone.step);
  // The driver of that language adds its runtime by itself.
  if (contains_any(join(needs->libraries, " "), {"c++", "ortran", "flang"}))
    finding.severity = Severity::note;
  finding.reproduce = format_text("printf %s {} >probe.c && {}", quote_shell("int main(void) { return 0; }"),
                                  replace_all(quote_command(alone.step.command), " probe.o ", " probe.c "));
  return finding;
}

} // namespace

std::string likely_archive(const LinkTrial& trial, const std::string& name) {
  // glibc keeps an empty libpthread.a and libdl.a, for the builds that still name them.
  constexpr std::uint64_t size_of_empty_archive = 8;
  const Target& target = trial.compiler.target;
  Words searched = trial.named_folders();
  if (target.os == "linux")
    append(searched, {format_text("/usr/lib/{}-linux-gnu", target.arch), "/usr/lib64", "/usr/lib", "/usr/local/lib"});
  const bool prefers_static = contains(join(trial.flags.link, " "), "-Bstatic");
  for (const std::string& folder : searched) {
    const std::string stem = format_text("{}/lib{}", folder, name);
    if (name.starts_with(':') && is_archive(name) && file_state(format_text("{}/{}", folder, name.substr(1))).size > 0)
      return format_text("{}/{}", folder, name.substr(1));
    if (!prefers_static && (file_state(stem + ".so").size > 0 || file_state(stem + ".dylib").size > 0))
      break;
    if (file_state(stem + ".a").size > size_of_empty_archive)
      return stem + ".a";
  }
  return {};
}

std::optional<Finding> non_pic_finding(const LinkTrial& trial, const std::string& library) {
  const BaseFlags flags = trial.isolated().flags;
  const Words all = concat(flags.compile, flags.link);
  if (!has_elf_linker(trial.compiler) || has_word(all, "-static") || has_word(all, "-static-pie"))
    return std::nullopt;
  const auto suits_shared_library = [](const Words& group) { return !is_one_of(group.front(), {"-pie", "-no-pie"}); };
  Compiler compiler = trial.compiler;
  compiler.libs.clear(); // Or a library of LIBS would be moved to the end of the line.
  const ToolResult linked = trial.context.invoker.link(
      compiler, {.flags = filter_flags(flags.compile, suits_shared_library),
                 .link_flags = concat(filter_flags(flags.link, suits_shared_library), as_whole_archive(library)),
                 .shared_name = "probe"});
  if (linked.ok() || !wants_position_independent_code(linked.step.output))
    return std::nullopt;
  Finding finding = rebuild_with_pic(library, "a shared library", linked.step);
  finding.reproduce = quote_command(linked.step.command);
  // Nothing else says that the user means to build one.
  if (!has_word(all, "-fPIC") && !has_word(all, "-fpic"))
    finding.severity = Severity::note;
  return finding;
}

void examine_library_answer(const ProbeContext& context, const Question& question, Result& result) {
  const bool names_library = question.kind == CheckKind::library;
  if (result.evidence.empty() || result.evidence.back().stage != Stage::link)
    return;
  const LinkTrial trial(context);
  const std::string& function = names_library ? question.detail : question.subject;
  if (result.builds == Builds::no && !function.empty()) {
    const Step failed = result.evidence.back();
    const Words undefined = undefined_symbols(failed.output, has_leading_underscore(trial.compiler.target));
    if (names_library && wants_position_independent_code(failed.output))
      result.findings.push_back(rebuild_with_pic("-l" + question.subject, "this toolchain's programs", failed));
    else if (!undefined.empty() && !has_word(undefined, function))
      supply_needs(trial, question, function, result);
  }
  if (names_library && result.builds == Builds::yes && !likely_archive(trial, question.subject).empty())
    if (const std::optional<Finding> finding = non_pic_finding(trial, "-l" + question.subject))
      result.findings.push_back(*finding);
}

Findings faults_of_named_archives(const ProbeContext& context) {
  const LinkTrial trial(context);
  Findings findings;
  if (!has_elf_linker(trial.compiler))
    return findings;
  for (const Words& group : group_flags(trial.flags.link)) {
    if (role_of(group) != FlagRole::library)
      continue;
    const std::string library = join(group, "");
    if (library.starts_with("-l") ? likely_archive(trial, library.substr(2)).empty() : !is_archive(library))
      continue;
    for (const std::optional<Finding>& finding : {non_pic_finding(trial, library), unmet_needs_finding(trial, library)})
      if (finding)
        findings.push_back(*finding);
  }
  return findings;
}

} // namespace buildprobe
