// Why the simplest program does not build.
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/examinations.hpp"
#include "diagnose/wording.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string failing_stage(const Step& step, const Compiler& compiler) {
  const std::string line = decisive_line(step.output);
  const std::string_view speaker = std::string_view(line).substr(0, line.find(": "));
  if (classify_failure(step.output, step.stage) == Cause::assembler_rejects || speaker == "as" ||
      speaker.ends_with("/as") || speaker.ends_with("-as") || contains(step.output, "assembler command failed"))
    return "assembler";
  const std::string driver = path_text(to_path(compiler.program.front()).filename());
  if ((speaker == driver || speaker.starts_with("clang")) && !contains(line, "command failed"))
    return "driver";
  return step.stage == Stage::link ? "linker" : "compiler";
}

Step failed_step(const Finding& finding) {
  const bool at_link = contains_any(finding.message, {"Nothing links", "cannot link"});
  return {.stage = at_link ? Stage::link : Stage::compile, .output = finding.evidence};
}

/// The flag that names a sysroot, and the folder; else SDKROOT's.
std::pair<Words, std::string> named_sysroot(const Compiler& compiler) {
  std::pair<Words, std::string> named{
      {}, compiler.target.os == "macos" ? environment_variable("SDKROOT").value_or("") : ""};
  for (const Words& group : group_flags(concat(compiler.user_flags(), compiler.link_flags)))
    for (const std::string_view option : {"--sysroot=", "--sysroot", "-isysroot", "/winsysroot"})
      if (group[0].starts_with(option)) {
        named = {group, group.size() > 1 ? group[1] : group[0].substr(option.size())};
        break;
      }
  return named;
}

class BrokenBuild {
public:
  BrokenBuild(const ToolchainUnderTest& tested, const Compiler& compiler)
      : tested_(tested), compiler_(compiler), source_(tested.simplest_program(compiler)),
        built_(tested.build(compiler, source_)),
        fails_([this](const Compiler& variant) { return !tested_.build(variant, source_).ok(); }) {}
  BrokenBuild(const BrokenBuild&) = delete;
  BrokenBuild& operator=(const BrokenBuild&) = delete;

  std::optional<Finding> known_cause() const {
    if (built_.ok() || built_.broke())
      return std::nullopt;
    const std::string sysroot = named_sysroot(compiler_).second;
    const bool lacks_sysroot = !sysroot.empty() && file_state(sysroot).kind != FileState::Kind::folder;
    std::optional<Finding> finding = lacks_sysroot ? std::nullopt : missing_cxx_library();
    if (!finding)
      finding = missing_sysroot();
    if (!finding)
      finding = old_assembler();
    if (finding) {
      finding->severity = Severity::error;
      finding->message += " (stage: " + failing_stage(built_.step, compiler_) + ")";
      finding->evidence += excerpt(built_.step.output);
      finding->reproduce = script_for(tested_, compiler_, source_, false);
    }
    return finding;
  }

private:
  bool says(std::initializer_list<std::string_view> words) const { return contains_any(built_.step.output, words); }

  std::string target_in_question(const Finding& finding) const {
    return finding.culprits.empty() ? compiler_.target.arch + " " + compiler_.target.os
                                    : "the target that " + quote_command(finding.culprits) + " selects";
  }

  std::optional<Finding> missing_target_cxx_library() const {
    Finding finding{.code = "no-cxx-library",
                    .culprits = find_culprits(compiler_, fails_),
                    .fix = "Install the C++ library of this target into its sysroot or SDK"};
    if (!finding.culprits.empty() && !has_role(finding.culprits, FlagRole::selects_toolchain))
      return std::nullopt;
    finding.message = "There is no C++ library for " + target_in_question(finding);
    return finding;
  }

  std::optional<Finding> missing_sysroot() const {
    if (!says({"stdio.h: No such", "'stdio.h' file not found", "'cstdio' file not found", "crt1.o", "crti.o", "crt0.o",
               "-lSystem", "'System'", "no such sysroot", "invalid active developer path", "features.h",
               "bits/libc-header-start.h"}))
      return std::nullopt;
    const auto [flag, folder] = named_sysroot(compiler_);
    Finding finding{.code = "missing-sysroot",
                    .fix = "Install the C library or SDK of this target, or name it with --sysroot"};
    if (folder.empty()) {

      // Without the flags that select the target the program builds, and is of no use.
      finding.culprits = find_culprits(compiler_, fails_);
      if (says({"cstdio' file"}) ||
          (!finding.culprits.empty() && !has_role(finding.culprits, FlagRole::selects_toolchain)))
        return std::nullopt;
      finding.message =
          "No sysroot or SDK has the C library's headers and start files for " + target_in_question(finding);
      return finding;
    }
    if (says({"cstdio' file"}) && file_state(folder).kind == FileState::Kind::folder)
      return std::nullopt;
    finding.message =
        "The sysroot or SDK " + folder + (flag.empty() ? ", which SDKROOT names," : "") +
        (file_state(folder).kind == FileState::Kind::folder ? " lacks the C library's headers or start files"
                                                            : " does not exist");
    finding.culprits = flag;
    finding.fix_tested = !flag.empty() && !fails_(without_flags(compiler_, flag));
    finding.fix = finding.fix_tested
                      ? "Remove " + quote_command(flag) + " to use the compiler's own, or correct the path"
                      : "Correct the path, or install the sysroot or SDK there";
    return finding;
  }

  /// Flags that make Clang take the C++ library from `folder`, such as /usr/lib/gcc/x86_64-linux-gnu/12.
  static std::vector<Words> ways_to_select(const std::string& folder) {
    const fs::path path = to_path(folder).lexically_normal();
    const std::string version = path_text(path.filename());
    const std::string triple = path_text(path.parent_path().filename());
    const std::string headers = path_text((path / "../../../../include").lexically_normal());
    return {{"--gcc-install-dir=" + path_text(path)},
            {"-isystem", headers + "/c++/" + version, "-isystem", headers + "/" + triple + "/c++/" + version,
             "-isystem", headers + "/c++/" + version + "/" + triple, "-L" + path_text(path)}};
  }

  std::optional<Finding> missing_cxx_library() const {
    if (compiler_.language != Language::cxx || compiler_.id != "clang" ||
        has_word(compiler_.user_flags(), "-stdlib=libc++") || has_word(compiler_.user_flags(), "-nostdinc++") ||
        !says({"'cstdio' file not found", "-lstdc++"}))
      return std::nullopt;
    const ToolResult versions = tested_.invoker.query(compiler_, concat(compiler_.user_flags(), {"-v"}));
    std::string selected;
    std::vector<Words> remedies;
    for (const std::string_view line : split_lines(versions.step.output)) {
      const std::string folder(trim(line.substr(line.find(':') + 1)));
      if (line.starts_with("Selected GCC installation:"))
        selected = path_text(to_path(folder).lexically_normal());
      if (line.starts_with("Found candidate GCC installation:"))
        for (const Words& way : ways_to_select(folder))
          remedies.push_back(way);
    }
    if (selected.empty())
      return missing_target_cxx_library();
    const std::string version = path_text(to_path(selected).filename());
    const std::string install = "install the libstdc++ of GCC " + version + " (Debian: libstdc++-" + version + "-dev)";
    Finding finding{.code = "no-cxx-library",
                    .message = "Clang picked the GCC folder " + selected + ", which has no C++ library",
                    .culprits = find_culprits(compiler_, fails_),
                    .fix = "Either remove that folder, or " + install,
                    .evidence = "Selected GCC installation: " + selected + "\n"};
    remedies.push_back({"-stdlib=libc++"});
    if (try_adding(finding, compiler_, remedies, fails_) || blame_flags(finding, compiler_, fails_))
      finding.fix += "; or " + install;
    return finding;
  }

  std::optional<Finding> old_assembler() const {
    if (failing_stage(built_.step, compiler_) != "assembler")
      return std::nullopt;
    Finding finding{.code = "old-assembler",
                    .message =
                        "The assembler refuses what the compiler gives it, so it is probably older than the compiler",
                    .fix = "Install newer binutils, or point the compiler at them with -B"};
    blame_flags(finding, compiler_, fails_);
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
  FaultTest fails_;
};

} // namespace

Sanity diagnose_sanity(const ToolchainUnderTest& tested) {
  Sanity whole;
  for (const Compiler& compiler : tested.compilers()) {
    Sanity sanity = check_sanity(tested.invoker, tested.toolchain, compiler);
    if (std::optional<Finding> cause = BrokenBuild(tested, compiler).known_cause()) {
      sanity = {.health = Sanity::Health::broken, .findings = {std::move(*cause)}};
    } else {
      for (Finding& finding : sanity.findings)
        if (finding.code == "broken-toolchain")
          finding.message += " (stage: " + failing_stage(failed_step(finding), compiler) + ")";
    }
    whole.health = std::max(whole.health, sanity.health);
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
