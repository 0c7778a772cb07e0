// Why a program that was built does not start.
#include "base/error.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/load_set.hpp"
#include "diagnose/toolchain/examinations.hpp"
#include "diagnose/wording.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>
#include <csignal>

namespace buildprobe {
namespace {

constexpr std::string_view cxx_runtime_name = "libstdc++.so.6";

Outcome run_in_folder(const ToolchainUnderTest& tested, const Artifact& program, const fs::path& folder) {
  write_file(folder / "probe", *program.bytes, FileMode::program);
  return tested.invoker.execute({.words = {path_text(folder / "probe")}, .timeout = tested.invoker.settings().timeout});
}

bool allows_execution(const ToolchainUnderTest& tested, const Artifact& program, const fs::path& parent,
                      const fs::path& name) {
  std::error_code error;
  const fs::path folder = parent / name;
  if (!fs::create_directory(folder, error))
    return false;
  const std::unique_ptr<const fs::path, void (*)(const fs::path*)> removal(&folder, [](const fs::path* made) {
    std::error_code ignored;
    fs::remove_all(*made, ignored);
  });
  return run_in_folder(tested, program, folder).succeeded();
}

std::optional<Finding> forbidden_execution(const ToolchainUnderTest& tested, const Artifact& program) {
  if (!tested.runs_directly() || host_os() == "windows")
    return std::nullopt;
  const ScratchFolder scratch;
  const Outcome outcome = run_in_folder(tested, program, scratch.path());
  if (outcome.end != Outcome::End::not_started ||
      !contains_any(outcome.errors, {"Permission denied", "not an executable"}))
    return std::nullopt;
  const std::string parent = path_text(scratch.path().parent_path());
  Finding finding{.code = "cannot-execute",
                  .severity = Severity::error,
                  .message = "The scratch folder " + parent +
                             " forbids execution, as a noexec mount does, so every "
                             "check that runs a program fails (stage: loader)",
                  .fix = "Set TMPDIR to a folder that allows execution",
                  .evidence = replace_all(outcome.errors, path_text(scratch.path()), parent),
                  .reproduce = "cp /bin/sh " + quote_shell(parent + "/probe") + " && " +
                               quote_shell(parent + "/probe") + " -c :"};
  for (const fs::path& other : {fs::path("/tmp"), fs::path("/var/tmp"), user_cache_folder().value_or("/dev/shm")})
    if (allows_execution(tested, program, other, scratch.path().filename())) {
      finding.fix = "Set TMPDIR=" + quote_shell(path_text(other));
      finding.fix_tested = true;
      break;
    }
  return finding;
}

Finding failed_start(const ToolchainUnderTest& tested, const Compiler& compiler, const Outcome& outcome) {
  const std::string source = tested.simplest_program(compiler);
  const bool signalled = outcome.end == Outcome::End::signalled;
  Finding finding{
      .code = "crash", .severity = Severity::error, .reproduce = script_for(tested, compiler, source, true)};
  finding.message = "The simplest program builds, and fails when it runs (stage: program)";
  if ((signalled && outcome.code == SIGILL) || contains_any(outcome.errors, {"Illegal instruction", "CPU ISA level"})) {
    finding.code = "cpu-lacks-feature";
    finding.message = "The simplest program builds, and dies of an instruction that this CPU lacks (stage: CPU)";
  } else if (outcome.end == Outcome::End::not_started ||
             contains_any(outcome.errors, {"loading shared librar", "not found (required by", "symbol lookup error",
                                           "dyld", "Could not open", "Error relocating"})) {
    finding.code = "loader-fails";
    finding.message = "The simplest program builds, and cannot be loaded (stage: loader)";
  }
  finding.evidence = excerpt(outcome.errors + (outcome.end == Outcome::End::not_started
                                                   ? ""
                                                   : (signalled ? "signal " : "exit ") + std::to_string(outcome.code)));
  const FaultTest fails_to_start = [&](const Compiler& variant) {
    const ToolResult built = tested.build(variant, source);
    return built.ok() && !tested.run(built.artifact).succeeded();
  };
  blame_flags(finding, compiler, fails_to_start);
  std::vector<Words> run_paths;
  for (const Words& group : group_flags(concat(compiler.flags, compiler.link_flags)))
    if (group[0].starts_with("-L") && finding.code == "loader-fails")
      run_paths.push_back(
          {"-Wl,-rpath," + anchor_paths({"-L" + join(group, "").substr(2)}, tested.toolchain.folder)[0].substr(2)});
  try_adding(finding, compiler, run_paths, fails_to_start);
  return finding;
}

std::string linked_cxx_runtime(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const Words flags = anchor_paths(concat(compiler.user_flags(), compiler.link_flags), tested.toolchain.folder);
  for (const Words& group : group_flags(flags))
    if (const std::string path = join(group, "").substr(std::min<std::size_t>(2, group[0].size())) + "/libstdc++.so";
        group[0].starts_with("-L") && sniff_format(path))
      return path;
  return std::string(trim(tested.invoker.query(compiler, concat(flags, {"-print-file-name=libstdc++.so"})).printed));
}

/// The libstdc++ that the loader would give to a program of this compiler.
std::optional<Binary> loaded_cxx_runtime(const ToolchainUnderTest& tested, const Compiler& compiler,
                                         BinaryTools& tools) {
  const ToolResult built = tested.build(compiler, tested.simplest_program(compiler));
  if (!built.ok())
    return std::nullopt;
  const fs::path program = tested.invoker.make_folder() / "probe";
  write_file(program, *built.artifact.bytes);
  LoadSet set{{.binary = tools.read(path_text(program)).front()}};
  load_dependencies(set, tools, {});
  const Loaded* runtime = set.front().found[std::string(cxx_runtime_name)];
  return runtime == nullptr ? std::nullopt : std::optional(runtime->binary);
}

/// A function of the newest version that `loaded` lacks, and that version; empty if it lacks none.
std::pair<std::string, std::string> newest_missing_function(const Binary& linked, const Binary& loaded) {
  std::pair<std::string, std::string> newest;
  const auto number = [](std::string_view version) { return version.substr(version.rfind('_') + 1); };
  for (const auto& [name, versions] : linked.exports)
    if (versions.size() == 1 && versions[0].starts_with("GLIBCXX_") && name.starts_with("_ZN") &&
        !loaded.versions.contains(versions[0])) {
      const int order = newest.second.empty() ? 1 : compare_versions(number(versions[0]), number(newest.second));
      if (order > 0 || (order == 0 && name < newest.first))
        newest = {name, versions[0]};
    }
  return newest;
}

Findings compare_cxx_runtimes(const ToolchainUnderTest& tested, const Compiler& compiler) {
  LoggingRunner runner(tested.invoker);
  BinaryTools tools(runner);
  const std::string linked_path = linked_cxx_runtime(tested, compiler);
  const std::optional<Binary> loaded = loaded_cxx_runtime(tested, compiler, tools);
  std::error_code error;
  if (!loaded || !sniff_format(linked_path) || fs::equivalent(to_path(linked_path), to_path(loaded->path), error))
    return {};
  const auto [function, version] = newest_missing_function(tools.read(linked_path).front(), *loaded);
  const std::string source = "extern \"C\" void " + function + "();\nvoid (*volatile used)() = " + function +
                             ";\nint main() { return !used; }";
  const ToolResult built = function.empty() ? ToolResult{} : tested.build(compiler, source);
  const Outcome outcome = built.ok() ? tested.run(built.artifact) : Outcome{};
  if (!built.ok() || outcome.succeeded())
    return {};
  const std::string folder = path_text(fs::canonical(to_path(linked_path), error).parent_path());
  Finding finding{.code = "old-cxx-runtime",
                  .severity = Severity::error,
                  .message = "Programs load " + loaded->path +
                             ", which is older than the libstdc++ that they are linked "
                             "with: it lacks " +
                             version + " (stage: loader)",
                  .fix = "Put " + folder + " first in the loader's search path, or link with -static-libstdc++",
                  .evidence = excerpt(outcome.errors, 4),
                  .reproduce = script_for(tested, compiler, source, true)};
  const FaultTest fails_to_load = [&](const Compiler& variant) {
    const ToolResult again = tested.build(variant, source);
    return !again.ok() || !tested.run(again.artifact).succeeded();
  };
  if (!blame_flags(finding, compiler, fails_to_load))
    try_adding(finding, compiler,
               {{"-Wl,-rpath," + folder}, {"-Wl,--disable-new-dtags,-rpath," + folder}, {"-static-libstdc++"}},
               fails_to_load);
  return {finding};
}

} // namespace

Findings check_cxx_runtime(const ToolchainUnderTest& tested) {
  const auto found = tested.toolchain.compilers.find(Language::cxx);
  if (found == tested.toolchain.compilers.end() || found->second.cxx_library != "libstdc++" ||
      !tested.runs_directly() || is_one_of(tested.toolchain.target.os, {"macos", "windows"}) ||
      tested.toolchain.request.compile_only)
    return {};
  try {
    return compare_cxx_runtimes(tested, found->second);
  } catch (const SystemError& error) {
    return {{.code = "not-examined",
             .severity = Severity::note,
             .message = std::string("The libstdc++ that programs load was not examined: ") + error.what()}};
  }
}

Findings check_start(const ToolchainUnderTest& tested) {
  if (tested.toolchain.request.compile_only || !tested.executor.obstacle().empty())
    return {{.code = "not-run",
             .severity = Severity::note,
             .message = "Nothing was run, so the loader and the CPU were not examined: " + tested.executor.obstacle()}};
  for (const Compiler& compiler : tested.compilers()) {
    const ToolResult built = tested.build(compiler, tested.simplest_program(compiler));
    if (!built.ok())
      continue;
    if (std::optional<Finding> finding = forbidden_execution(tested, built.artifact))
      return {std::move(*finding)};
    if (const Outcome outcome = tested.run(built.artifact); !outcome.succeeded()) {
      const Findings old_runtime = compiler.language == Language::cxx ? check_cxx_runtime(tested) : Findings{};
      const bool is_explained = !old_runtime.empty() && old_runtime.front().severity == Severity::error;
      return is_explained ? old_runtime : Findings{failed_start(tested, compiler, outcome)};
    }
  }
  return {};
}

} // namespace buildprobe
