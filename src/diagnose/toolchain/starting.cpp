// Why a program that was built does not start.
//
// To a configure script all such failures look alike: every check that runs a program says no. We run the simplest
// program and tell apart a folder that forbids execution, a CPU that lacks an instruction, and a loader that lacks a
// library.
//
// A libstdc++ that is older at run time than at link time needs more, since small programs use only old symbols and
// start all the same. We compare the symbol versions of the two libraries, and then prove the fault with a program
// that refers to a function which only the newer one has.
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/audit/load_set.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "diagnose/wording.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages/symptoms.hpp"

#include <algorithm>
#include <csignal>

namespace buildprobe {
namespace {

constexpr std::string_view cxx_runtime_name = "libstdc++.so.6";
/// A loader says all in a line or two, and then repeats it for each further library.
constexpr std::size_t lines_of_loader_error = 4;

Outcome run_in_folder(const ToolchainUnderTest& tested, const Artifact& program, const fs::path& folder) {
  write_file(folder / "probe", *program.bytes, FileMode::program);
  return tested.invoker.execute({.words = {path_text(folder / "probe")}, .timeout = tested.invoker.settings().timeout});
}

/// Whether the program runs from a new folder `name` in `parent`, which is removed afterwards.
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
  if (outcome.end != Outcome::End::not_started || !reports_forbidden_execution(outcome.errors))
    return std::nullopt;
  const std::string parent = path_text(scratch.path().parent_path());
  Finding finding{.code = "cannot-execute",
                  .severity = Severity::error,
                  .message = format_text("The scratch folder {} forbids execution, as a noexec mount does, so every "
                                         "check that runs a program fails (stage: loader)",
                                         parent),
                  .fix = "Set TMPDIR to a folder that allows execution",
                  .evidence = replace_all(outcome.errors, path_text(scratch.path()), parent),
                  .reproduce = format_text("cp /bin/sh {0} && {0} -c :", quote_shell(parent + "/probe"))};
  for (const fs::path& other : {fs::path("/tmp"), fs::path("/var/tmp"), user_cache_folder().value_or("/dev/shm")})
    if (allows_execution(tested, program, other, scratch.path().filename())) {
      finding.fix = "Set TMPDIR=" + quote_shell(path_text(other));
      finding.fix_tested = true;
      break;
    }
  return finding;
}

/// What the program printed to standard error, and how it ended if it started at all.
std::string errors_and_end(const Outcome& outcome) {
  if (outcome.end == Outcome::End::not_started)
    return outcome.errors;
  if (outcome.end == Outcome::End::signalled)
    return format_text("{}signal {}", outcome.errors, outcome.code);
  return format_text("{}exit {}", outcome.errors, outcome.code);
}

bool program_runs(const ToolchainUnderTest& tested, const Compiler& variant, const std::string& source) {
  const ToolResult built = tested.build(variant, source);
  return built.ok() && Variant(tested, variant).tested.run(built.artifact).succeeded();
}

Finding failed_start(const ToolchainUnderTest& tested, const Compiler& compiler, const Outcome& outcome,
                     bool with_libraries) {
  const std::string source = tested.simplest_program(compiler);
  const bool signalled = outcome.end == Outcome::End::signalled;
  Finding finding{.code = "crash",
                  .severity = Severity::error,
                  .reproduce =
                      script_for(tested, with_libraries ? with_libraries_kept(compiler) : compiler, source, true)};
  finding.message = "The simplest program builds, and fails when it runs (stage: program)";
  if ((signalled && outcome.code == SIGILL) || reports_illegal_instruction(outcome.errors)) {
    finding.code = "cpu-lacks-feature";
    finding.message = "The simplest program builds, and dies of an instruction that this CPU lacks (stage: CPU)";
  } else if (outcome.end == Outcome::End::not_started || reports_load_failure(outcome.errors)) {
    finding.code = "loader-fails";
    finding.message = "The simplest program builds, and cannot be loaded (stage: loader)";
  }
  finding.evidence = excerpt(errors_and_end(outcome));
  const FaultTest fails_to_start = [&](const Compiler& variant) {
    return !program_runs(tested, with_libraries ? with_libraries_kept(variant) : variant, source);
  };
  blame_setting(finding, compiler, fails_to_start);
  if (finding.code == "loader-fails") {
    // -L tells only the linker where a library is. The loader needs a run path to the same folder.
    std::vector<Words> run_paths;
    Words all;
    for (const std::string& folder : library_folders(compiler)) {
      all.push_back("-Wl,-rpath," + folder);
      run_paths.push_back({all.back()});
    }
    if (all.size() > 1)
      run_paths.push_back(all);
    if (!needed_libraries(finding.culprits).empty() && !finding.fix_tested)
      finding.fix = "Add a run path for that library and those that it needs, or set LD_LIBRARY_PATH";
    try_adding(finding, compiler, run_paths, fails_to_start);
  }
  // Programs that do not use the libraries are sound.
  if (with_libraries) {
    finding.severity = Severity::warning;
    finding.message = replace_all(finding.message, "The simplest program", "A program that uses your libraries");
  }
  return finding;
}

/// The path of the libstdc++ that the linker takes: one in a -L folder comes before the compiler's own.
std::string linked_cxx_runtime(const ToolchainUnderTest& tested, const Compiler& compiler) {
  const Words flags = anchor_paths(concat(compiler.user_flags(), compiler.link_flags), tested.toolchain.folder);
  for (const std::string& folder : library_folders(compiler))
    if (const std::string path = folder + "/libstdc++.so"; sniff_format(path))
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
  if (runtime == nullptr)
    return std::nullopt;
  return runtime->binary;
}

struct VersionedFunction {
  std::string name;    ///< Mangled.
  std::string version; ///< Such as GLIBCXX_3.4.30.
};

/// A function of the newest symbol version that `linked` has and `loaded` lacks; empty if it lacks none. Of several,
/// the first by name, so that the finding is the same in every run.
VersionedFunction newest_missing_function(const Binary& linked, const Binary& loaded) {
  VersionedFunction newest;
  const auto number = [](std::string_view version) { return version.substr(version.rfind('_') + 1); };
  for (const auto& [name, versions] : linked.exports) {
    // Only a symbol with a single version is sure to be bound to that one.
    if (versions.size() != 1 || !versions[0].starts_with("GLIBCXX_") || !name.starts_with("_ZN") ||
        loaded.versions.contains(versions[0]))
      continue;
    const int order = newest.version.empty() ? 1 : compare_versions(number(versions[0]), number(newest.version));
    if (order > 0 || (order == 0 && name < newest.name))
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
  const VersionedFunction missing = newest_missing_function(tools.read(linked_path).front(), *loaded);
  if (missing.name.empty())
    return {};
  const std::string source = format_text(
      "extern \"C\" void {0}();\nvoid (*volatile used)() = {0};\nint main() {{ return !used; }}", missing.name);
  const ToolResult built = tested.build(compiler, source);
  if (!built.ok())
    return {};
  const Outcome outcome = tested.run(built.artifact);
  if (outcome.succeeded())
    return {};
  const std::string folder = path_text(fs::canonical(to_path(linked_path), error).parent_path());
  Finding finding{.code = "old-cxx-runtime",
                  .severity = Severity::error,
                  .message = format_text("Programs load {}, which is older than the libstdc++ that they are linked "
                                         "with: it lacks {} (stage: loader)",
                                         loaded->path, missing.version),
                  .fix =
                      format_text("Put {} first in the loader's search path, or link with -static-libstdc++", folder),
                  .evidence = excerpt(outcome.errors, lines_of_loader_error),
                  .reproduce = script_for(tested, compiler, source, true)};
  const FaultTest fails_to_load = [&](const Compiler& variant) { return !program_runs(tested, variant, source); };
  // LD_LIBRARY_PATH overrides a run path of the new kind, but not the old kind that --disable-new-dtags gives.
  if (!blame_setting(finding, compiler, fails_to_load))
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
    return {not_examined(error.what())};
  }
}

bool may_load_other_cxx_runtime(const ToolchainUnderTest& tested) {
  const auto found = tested.toolchain.compilers.find(Language::cxx);
  if (found == tested.toolchain.compilers.end())
    return false;
  const Compiler& compiler = found->second;
  std::string places = compiler.context.environment.get("LD_LIBRARY_PATH").value_or("");
  for (const std::string& flag : compiler.link_flags)
    if (flag.starts_with("-Wl,"))
      places += ":" + replace_all(replace_all(flag, ",", ":"), "=", ":");
  const Words linked_from = library_folders(compiler);
  for (const std::string_view place : split(places, ':'))
    if (!place.empty() && !has_word(linked_from, place) &&
        file_state(format_text("{}/{}", place, cxx_runtime_name)).kind == FileState::Kind::file)
      return true;
  return false;
}

bool simplest_programs_start(const ToolchainUnderTest& tested) {
  const std::vector<Compiler> compilers = tested.standalone_compilers();
  return std::all_of(compilers.begin(), compilers.end(), [&](const Compiler& compiler) {
    return program_runs(tested, compiler, tested.simplest_program(compiler));
  });
}

Findings check_start(const ToolchainUnderTest& tested) {
  const std::vector<Compiler> compilers = tested.standalone_compilers();
  for (const Compiler& compiler : compilers) {
    const ToolResult built = tested.build(compiler, tested.simplest_program(compiler));
    if (!built.ok())
      continue;
    if (std::optional<Finding> finding = forbidden_execution(tested, built.artifact))
      return {std::move(*finding)};
    const Outcome outcome = tested.run(built.artifact);
    if (outcome.succeeded())
      continue;
    if (compiler.language == Language::cxx) {
      Findings old_runtime = check_cxx_runtime(tested);
      if (!old_runtime.empty() && old_runtime.front().severity == Severity::error)
        return old_runtime;
    }
    return {failed_start(tested, compiler, outcome, false)};
  }
  const Compiler& first = compilers.front();
  if (own_libraries(first.link_flags).empty())
    return {};
  const ToolResult built = tested.build(with_libraries_kept(first), tested.simplest_program(first));
  if (!built.ok())
    return {};
  const Outcome outcome = tested.run(built.artifact);
  return outcome.succeeded() ? Findings{} : Findings{failed_start(tested, first, outcome, true)};
}

} // namespace buildprobe
