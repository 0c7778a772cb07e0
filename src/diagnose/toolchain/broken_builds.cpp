// Why the simplest program does not build.
//
// The sanity check can only quote the tool, and "stdio.h: No such file" does not say that a sysroot is missing. Three
// causes are common enough to be recognised: no C++ library, no sysroot or SDK, and an assembler that is too old. For
// each, the tool's words raise the suspicion, and builds with other flags then confirm it or rule it out. A failure
// with none of these causes keeps the sanity check's finding, and only gains the name of the tool that failed.
#include "base/files.hpp"
#include "base/format.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/wording.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages/symptoms.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

FailingTool tool_that_failed(const Step& step, const Compiler& compiler) {
  return failing_tool(step.output, step.stage, path_text(to_path(compiler.program.front()).filename()));
}

/// The end of a finding's message, such as " (stage: linker)".
std::string stage_remark(const Step& step, const Compiler& compiler) {
  constexpr const char* names[] = {"driver", "compiler", "assembler", "linker"}; // In the order of FailingTool.
  return format_text(" (stage: {})", names[static_cast<std::size_t>(tool_that_failed(step, compiler))]);
}

/// The step behind a finding of the sanity check, which tells a failed link only by the words of its message.
Step failed_step(const Finding& finding) {
  Step step{.stage = Stage::compile, .output = finding.evidence};
  if (contains_any(finding.message, {"Nothing links", "cannot link"}))
    step.stage = Stage::link;
  return step;
}

struct NamedSysroot {
  std::string folder; ///< Empty if the user names none.
  Words flag;         ///< Empty if it is SDKROOT that names it.
  bool exists = false;
};

/// The last flag that names a sysroot wins, and any flag wins over SDKROOT.
NamedSysroot named_sysroot(const Compiler& compiler) {
  NamedSysroot sysroot;
  if (compiler.target.os == "macos")
    sysroot.folder = compiler.context.environment.get("SDKROOT").value_or("");
  for (const Words& group : group_flags(concat(compiler.user_flags(), compiler.link_flags)))
    for (const std::string_view option : {"--sysroot=", "--sysroot", "-isysroot", "/winsysroot"})
      if (group[0].starts_with(option)) {
        sysroot.flag = group;
        sysroot.folder = group.size() > 1 ? group[1] : group[0].substr(option.size());
        break;
      }
  if (!sysroot.folder.empty())
    sysroot.exists = file_state(compiler.context.resolve(sysroot.folder)).kind == FileState::Kind::folder;
  return sysroot;
}

/// Whether it has no C++ library of its own, and looks for a GCC installation to take libstdc++ from.
bool borrows_libstdcxx(const Compiler& compiler) {
  const Words flags = compiler.user_flags();
  return compiler.language == Language::cxx && info_of(compiler).borrows_libstdcxx &&
         !has_word(flags, "-stdlib=libc++") && !has_word(flags, "-nostdinc++");
}

/// Sets of flags that each make Clang take the C++ library from `folder`, such as /usr/lib/gcc/x86_64-linux-gnu/12.
/// The second is for versions that lack --gcc-install-dir.
std::vector<Words> ways_to_select_gcc(const std::string& folder) {
  const fs::path path = to_path(folder).lexically_normal();
  const std::string version = path_text(path.filename());
  const std::string triple = path_text(path.parent_path().filename());
  const std::string headers = path_text((path / "../../../../include").lexically_normal());
  return {{"--gcc-install-dir=" + path_text(path)},
          {"-isystem", format_text("{}/c++/{}", headers, version), "-isystem",
           format_text("{}/{}/c++/{}", headers, triple, version), "-isystem",
           format_text("{}/c++/{}/{}", headers, version, triple), "-L" + path_text(path)}};
}

/// Builds the simplest program with one compiler, and looks for the cause if that fails.
class BrokenBuild {
public:
  BrokenBuild(const ToolchainUnderTest& tested, const Compiler& compiler)
      : tested_(tested), compiler_(compiler), source_(tested.simplest_program(compiler)),
        built_(tested.build(compiler, source_)), sysroot_(named_sysroot(compiler)),
        fails_([this](const Compiler& variant) { return !tested_.build(variant, source_).ok(); }) {}
  BrokenBuild(const BrokenBuild&) = delete;
  BrokenBuild& operator=(const BrokenBuild&) = delete;

  std::optional<Finding> known_cause() const {
    if (built_.ok() || built_.broke())
      return std::nullopt;
    std::optional<Finding> finding;
    // A sysroot that is not there has no C++ library either, but that is not the cause.
    if (sysroot_.folder.empty() || sysroot_.exists)
      finding = missing_cxx_library();
    if (!finding)
      finding = missing_sysroot();
    if (!finding)
      finding = old_assembler();
    if (finding) {
      finding->severity = Severity::error;
      finding->message += stage_remark(built_.step, compiler_);
      finding->evidence += excerpt(built_.step.output);
      finding->reproduce = script_for(tested_, compiler_, source_, false);
    }
    return finding;
  }

private:
  /// A finding that the target lacks something, with the flags that select that target as its culprits. Nothing if
  /// other flags, such as -nostdinc, break the build. Removing the culprits is no fix: the program would then build,
  /// but for the wrong machine.
  std::optional<Finding> target_lacks(const char* code, std::string_view lack, const char* fix) const {
    const Words culprits = find_culprits(compiler_, fails_);
    if (!culprits.empty() && !has_role(culprits, FlagRole::selects_toolchain))
      return std::nullopt;
    Finding finding{.code = code, .culprits = culprits, .fix = fix};
    if (culprits.empty())
      finding.message = format_text("{} for {} {}", lack, compiler_.target.arch, compiler_.target.os);
    else
      finding.message = format_text("{} for the target that {} selects", lack, quote_command(culprits));
    return finding;
  }

  std::optional<Finding> missing_sysroot() const {
    if (!reports_missing_c_library(built_.step.output))
      return std::nullopt;
    // <cstdio> is not the C library's, so its absence points to the sysroot only if the whole folder is absent.
    const bool lacks_cstdio = reports_missing_cstdio(built_.step.output);
    if (lacks_cstdio && (sysroot_.folder.empty() || sysroot_.exists))
      return std::nullopt;
    if (sysroot_.folder.empty())
      return target_lacks("missing-sysroot", "No sysroot or SDK has the C library's headers and start files",
                          "Check the target's spelling, and install its C library or SDK, or name that with --sysroot; "
                          "or, if it is not meant to link, pass --compile-only");
    return bad_named_sysroot();
  }

  Finding bad_named_sysroot() const {
    const Words& flag = sysroot_.flag;
    const std::string_view origin = flag.empty() ? ", which SDKROOT names," : "";
    const std::string_view fault = sysroot_.exists ? "lacks the C library's headers or start files" : "does not exist";
    Finding finding{.code = "missing-sysroot",
                    .message = format_text("The sysroot or SDK {}{} {}", sysroot_.folder, origin, fault),
                    .culprits = flag,
                    .fix = "Correct the path, or install the sysroot or SDK there"};
    if (!flag.empty() && !fails_(without_flags(compiler_, flag))) {
      finding.fix = format_text("Remove {} to use the compiler's own, or correct the path", quote_command(flag));
      finding.fix_tested = true;
    }
    return finding;
  }

  /// Clang picks the newest GCC folder that it finds, even if only that GCC's C compiler is installed.
  std::optional<Finding> missing_cxx_library() const {
    if (!borrows_libstdcxx(compiler_) || !reports_missing_libstdcxx(built_.step.output))
      return std::nullopt;
    const ToolResult verbose = tested_.invoker.query(compiler_, concat(compiler_.user_flags(), {"-v"}));
    const GccInstallations installations = read_gcc_installations(verbose.step.output);
    if (installations.selected.empty())
      return target_lacks("no-cxx-library", "There is no C++ library",
                          "Install the C++ library of this target into its sysroot or SDK");

    const std::string selected = path_text(to_path(installations.selected).lexically_normal());
    const std::string version = path_text(to_path(selected).filename());
    const std::string install = format_text("install the libstdc++ of GCC {0} (Debian: libstdc++-{0}-dev)", version);
    Finding finding{.code = "no-cxx-library",
                    .message = format_text("Clang picked the GCC folder {}, which has no C++ library", selected),
                    .culprits = find_culprits(compiler_, fails_),
                    .fix = "Either remove that folder, or " + install,
                    .evidence = format_text("Selected GCC installation: {}\n", selected)};
    std::vector<Words> additions;
    for (const std::string& folder : installations.candidates)
      for (const Words& way : ways_to_select_gcc(folder))
        additions.push_back(way);
    additions.push_back({"-stdlib=libc++"});
    if (try_adding(finding, compiler_, additions, fails_) || blame_flags(finding, compiler_, fails_))
      finding.fix += "; or " + install;
    return finding;
  }

  std::optional<Finding> old_assembler() const {
    if (tool_that_failed(built_.step, compiler_) != FailingTool::assembler)
      return std::nullopt;
    Finding finding{.code = "old-assembler",
                    .message =
                        "The assembler refuses what the compiler gives it, so it is probably older than the compiler",
                    .fix = old_assembler_fix};
    blame_flags(finding, compiler_, fails_);
    // If it refuses an option that the user passes to it, its age is not the cause.
    const auto is_for_assembler = [](const std::string& flag) {
      return starts_with_any(flag, {"-Wa,", "-Xassembler"});
    };
    if (std::any_of(finding.culprits.begin(), finding.culprits.end(), is_for_assembler))
      return std::nullopt;
    try_adding(finding, compiler_, other_assemblers(compiler_), fails_);
    return finding;
  }

  const ToolchainUnderTest& tested_;
  const Compiler& compiler_;
  std::string source_;
  ToolResult built_;
  NamedSysroot sysroot_;
  FaultTest fails_;
};

/// A variable that hides the C library looks like a missing sysroot, but the experiment has shown better.
bool blames_variable(const Sanity& sanity, const Compiler& compiler) {
  if (sanity.findings.empty() || sanity.findings.front().culprits.empty())
    return false;
  const std::string& culprit = sanity.findings.front().culprits.front();
  const std::string name = culprit.substr(0, culprit.find('='));
  return name != "SDKROOT" && compiler.context.environment.get(name).has_value();
}

} // namespace

Sanity diagnose_sanity(const ToolchainUnderTest& tested) {
  Sanity whole;
  for (const Compiler& compiler : tested.standalone_compilers()) {
    Sanity sanity = check_sanity(tested.invoker, tested.toolchain, compiler);
    std::optional<Finding> cause;
    if (!blames_variable(sanity, compiler))
      cause = BrokenBuild(tested, compiler).known_cause();
    if (cause) {
      sanity = {.health = Sanity::Health::broken, .findings = {std::move(*cause)}};
    } else {
      for (Finding& finding : sanity.findings)
        if (finding.code == "broken-toolchain")
          finding.message += stage_remark(failed_step(finding), compiler);
    }
    whole.health = std::max(whole.health, sanity.health);
    // The compilers usually share a toolchain, and so its faults.
    for (Finding& finding : sanity.findings) {
      const auto same_cause = [&](const Finding& earlier) {
        const bool is_consequence = earlier.code == "missing-sysroot" && finding.code == "no-cxx-library";
        return is_consequence || (earlier.code == finding.code && earlier.culprits == finding.culprits);
      };
      if (std::none_of(whole.findings.begin(), whole.findings.end(), same_cause))
        whole.findings.push_back(std::move(finding));
    }
  }
  return whole;
}

} // namespace buildprobe
