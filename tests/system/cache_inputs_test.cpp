// strace is the oracle for what the cache foresees: each path that the tools open or miss is among a command's inputs.
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "invoke/invoker.hpp"
#include "support/property.hpp"
#include "support/sandbox.hpp"

#include <algorithm>
#include <random>
#include <set>

using namespace buildprobe;
using namespace buildprobe::test;

namespace {

struct Trace {
  std::set<std::string> touched; ///< In any way, with or without success.
  std::set<std::string> opened;  ///< Or run.
};

/// Runs commands under strace, and keeps apart what they touch while they make a plan and while they do a job.
class TracingRunner final : public CommandRunner {
public:
  Outcome run(const Command& command) override {
    Trace* trace = is_at_work ? &work : nullptr;
    if (has_word(command.words, "-###"))
      trace = &planning;
    if (trace == nullptr)
      return runner_->run(command);
    const fs::path log = folder_.path() / "trace";
    Command traced = command;
    traced.words = concat({"strace", "-f", "--seccomp-bpf", "-e", "trace=file", "-o", path_text(log)}, command.words);
    Outcome outcome = runner_->run(traced);
    const std::string text = read_file(log).value_or("");
    for (const std::string_view line : split_lines(text)) {
      const std::vector<std::string_view> parts = split(line, '"');
      if (parts.size() < 3 || !parts[1].starts_with('/'))
        continue;
      trace->touched.emplace(parts[1]);
      if (contains_any(parts[0], {" open", " execve"}))
        trace->opened.emplace(parts[1]);
    }
    return outcome;
  }

  bool is_at_work = false;
  Trace planning, work;

private:
  ScratchFolder folder_;
  std::unique_ptr<CommandRunner> runner_ = make_process_runner(1);
};

std::string real_name(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(to_path(path), error);
  return error ? path : path_text(real);
}

bool is_exempt(const std::string& path, const Trace& work, const Trace& planning) {
  const FileState::Kind kind = file_state(path).kind;
  const std::string name = path_text(to_path(path).filename());
  // Folders matter only by what is looked for in them, and the kernel's files hold nothing of the toolchain.
  if (kind == FileState::Kind::folder || starts_with_any(path, {"/proc/", "/sys/", "/dev/"}))
    return true;
  // The loader's index changes with any package. The libraries that it leads to are inputs.
  if (path == "/etc/ld.so.cache")
    return true;
  // GNU ld's default scripts are part of the linker, and installed with it.
  if (contains(path, "/ldscripts"))
    return true;
  // collect2 looks for these, and runs them only on systems without ELF or PE.
  if (!work.opened.contains(path) && (name.ends_with("nm") || name.ends_with("strip") || name.ends_with("gcc")))
    return true;
  // To optimise a link, GCC's driver starts itself again, and misses its own files in a few more of its own folders.
  const bool optimises = std::any_of(work.opened.begin(), work.opened.end(),
                                     [](const std::string& opened) { return opened.ends_with("/lto1"); });
  if (optimises && kind == FileState::Kind::absent && (is_one_of(name, {".", "specs", "lto1"}) || name.ends_with("as")))
    return true;
  // PATH is searched anew in each run, and the program that is found is an input.
  const Words path_folders = split_search_path(environment_variable("PATH").value_or(""));
  if (kind == FileState::Kind::absent && has_word(path_folders, path_text(to_path(path).parent_path())))
    return true;
  // The plan is asked for in each run, so it shows whatever the driver makes of these. That does not go for its code.
  if (kind == FileState::Kind::file && work.opened.contains(path))
    return planning.opened.contains(path) && !read_file(to_path(path)).value_or("").starts_with("\177ELF");
  return planning.touched.contains(path) && !contains(name, ".so.");
}

/// The paths in the trace that are neither inputs, nor looked for in vain in the search for inputs.
Words unforeseen(const TracingRunner& runner, const Inputs& inputs, Invoker& invoker) {
  std::set<std::string> present, missed;
  for (const auto& [label, digest] : inputs.fingerprint)
    present.insert(real_name(label));
  invoker.refresh([&](std::string_view path) {
    if (file_state(std::string(path)).kind == FileState::Kind::absent)
      missed.insert(real_name(std::string(path)));
    return true;
  });
  const auto is_foreseen = [&](const std::string& path) {
    if (file_state(path).kind != FileState::Kind::absent)
      return present.contains(real_name(path));
    // A tool may miss a folder on the way to a file, or the file in a folder that is missing.
    const std::string folder = real_name(path) + "/";
    if (const auto below = missed.lower_bound(folder); below != missed.end() && below->starts_with(folder))
      return true;
    for (fs::path part = to_path(path); part.has_relative_path(); part = part.parent_path())
      if (missed.contains(real_name(path_text(part))))
        return true;
    return false;
  };
  const std::string scratch = path_text(invoker.make_folder().parent_path());
  Words paths;
  for (const std::string& path : runner.work.touched)
    if (!path.starts_with(scratch) && !is_foreseen(path) && !is_exempt(path, runner.work, runner.planning))
      paths.push_back(path);
  return paths;
}

/// Files for the flags below to lead to.
constexpr const char* setup = R"sh(
  write inc/first.h '#include "beside.h"' '#if __has_include(<optional.h>)' '#include <optional.h>' '#endif'
  write inc/beside.h ''
  for folder in a b c d e f prefix/sub deep/er; do write $folder/optional.h ''; done
  ln -s deep/er link
  write forced.h '#include <stddef.h>'
  write cpp.rsp "-I$PWD/d @$PWD/inner-cpp.rsp"
  write inner-cpp.rsp "-include $PWD/forced.h"
  write as.rsp --noexecstack
  write my.specs '*cpp:' "+ %{O2:-I$PWD/e} %{DWIDE:-I$PWD/f}" '' '*link:' "+ %{fPIC:-L$PWD/lib -lplain}"
  write my.cfg "-I$PWD/e"
  write wrapper '#!/bin/sh' "case \"\$*\" in *-Wall*) set -- -I$PWD/f \"\$@\";; esac" 'exec gcc "$@"'

  mkdir lib hidden needed tool
  for name in plain scripted bare needed; do gcc -fPIC -c -x c - -o $name.o <<<"int $name(void) { return 0; }"; done
  ar rc lib/libplain.a plain.o
  ar rc hidden/libscripted.a scripted.o
  mv bare.o lib/bare
  gcc -shared needed.o -o needed/libneeded.so
  gcc -shared plain.o -Wl,--no-as-needed,-rpath,'$ORIGIN/../needed' -Lneeded -lneeded -o lib/libneedy.so
  write lib/outer "INCLUDE inner /* no.file */" 'INPUT(bare)'
  write lib/inner "SEARCH_DIR($PWD/hidden) GROUP(AS_NEEDED(-lscripted))"
  write versions '{ global: *; };'
  write ld.rsp "-L $PWD/lib @$PWD/inner-ld.rsp"
  write inner-ld.rsp --library=plain
  cp "$(gcc -print-file-name=libz.so.1)" tool/libz.so.1
)sh";

/// `%` stands for the folder of those files.
struct Choices {
  std::string compiler;
  Words compile, link;
};

std::vector<Choices> toolchains() {
  const Words compile{"-O2",
                      "-Ofast",
                      "-g -pipe -Wall",
                      "-fPIC -DWIDE",
                      "-flto",
                      "-march=native",
                      "-fstack-protector-strong -D_FORTIFY_SOURCE=2 -O1 -ffile-prefix-map=%=.",
                      "-I%/absent -isystem %/a",
                      "--include-directory=%/b",
                      "-iprefix %/prefix/ -iwithprefix sub",
                      "-idirafter %/link/../er",
                      "-Wp,-I,%/c",
                      "-include %/forced.h"};
  const Words link{"-Wl,-O1,--as-needed,-z,relro",
                   "-Wl,@%/ld.rsp",
                   "--library-directory=%/lib -lplain",
                   "-Wl,--no-as-needed %/lib/libneedy.so",
                   "-Wl,--version-script=%/versions",
                   "-Wl,-rpath,%/link -L%/absent -lm",
                   "-pthread"};
  const Words for_gcc = concat(compile, {"-Wp,@%/cpp.rsp", "-Wa,@%/as.rsp", "-specs=%/my.specs -O2 -fPIC"});
  const Words for_clang = concat(compile, {"-Xclang -internal-isystem -Xclang %/d", "--config %/my.cfg"});
  const Words with_script = concat(link, {"-L%/lib -Xlinker %/lib/outer"}); // gold 1.16 can crash on it.
  return {{"gcc", for_gcc, concat(with_script, {"-fopenmp"})},
          {"%/wrapper", for_gcc, concat(link, {"-fuse-ld=gold"})},
          {"clang-14", for_clang, with_script}};
}

Words pick(const Words& choices, const std::string& folder, std::mt19937_64& random) {
  constexpr unsigned one_in = 3;
  Words flags;
  for (const std::string& choice : choices)
    if (random() % one_in == 0)
      for (const std::string& word : split_words(choice))
        flags.push_back(replace_all(word, "%", folder));
  return flags;
}

} // namespace

TEST_CASE("cache: every path that the tools open or miss is among the inputs", "[quick]") {
  NEEDS_TOOL("strace");
  NEEDS_TOOL("clang-14");
  constexpr int rounds = 3;
  const Sandbox box;
  box.sh(setup);
  const std::string folder = path_text(box.path());
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < rounds; ++round)
    for (const Choices& choices : toolchains()) {
      Environment::Variables variables{{"PATH", environment_variable("PATH").value_or("")}};
      if (round == 1)
        variables["LD_LIBRARY_PATH"] = format_text("{0}/absent:{0}/tool", folder);
      const Compiler compiler{.program = {path_text(find_program(replace_all(choices.compiler, "%", folder)).value())},
                              .target = {.arch = host_arch(), .os = "linux", .libc = "glibc"},
                              .context = {folder, Environment(variables)}};
      const Words flags = pick(choices.compile, folder, random);
      const CompileJob compile{.flags = concat(flags, {"-I" + folder + "/inc"}),
                               .code = "#include <first.h>\n#include <stdio.h>\nint main(void) { return 0; }\n"};
      LinkJob link{.flags = flags, .link_flags = pick(choices.link, folder, random)};
      INFO(quote_command(concat(concat(compiler.program, compile.flags), link.link_flags)));

      // Each job has an invoker of its own, so that nothing counts as foreseen because another job looked at it.
      const auto examine = [&](const auto& job, const auto& carry_out) {
        TracingRunner runner;
        Invoker invoker(runner, {});
        const Inputs inputs = invoker.inputs_of(compiler, job);
        runner.is_at_work = true;
        const ToolResult result = (invoker.*carry_out)(compiler, job);
        INFO(result.step.output);
        REQUIRE(result.ok());
        REQUIRE_FALSE(runner.work.opened.empty());
        INFO(inputs.obstacle);
        REQUIRE(inputs.known());
        const Words paths = unforeseen(runner, inputs, invoker);
        INFO(join(paths, "\n"));
        CHECK(paths.empty());
        return result.artifact;
      };
      link.inputs = {examine(compile, &Invoker::compile)};
      examine(link, &Invoker::link);
    }
}

TEST_CASE("cache: every path that gfortran opens or misses is among the inputs") {
  NEEDS_TOOL("strace");
  NEEDS_TOOL("gfortran");
  const Sandbox box;
  box.sh(R"sh(
    mkdir empty modules
    write inner.f90 'module inner' 'integer, parameter :: n = 1' 'end'
    gfortran -fsyntax-only -J modules inner.f90
    write modules/outer.inc "include 'deep/inner.inc'"
    write src/deep/inner.inc 'integer :: i'
    write modules/header.h '#define ONE 1'
    write src/main.F90 '#include <header.h>' 'use inner' '!$ use omp_lib' "include 'outer.inc'" 'print *, n, ONE' 'end'
  )sh");
  const std::string folder = path_text(box.path());
  const Compiler compiler{.language = Language::fortran,
                          .program = {path_text(find_program("gfortran").value())},
                          .target = {.arch = host_arch(), .os = "linux", .libc = "glibc"},
                          .context = {folder, Environment({{"PATH", environment_variable("PATH").value_or("")}})}};
  const CompileJob job{.flags = {"-fopenmp", "-Iempty", "-Iabsent", "-Imodules"}, .path = folder + "/src/main.F90"};
  TracingRunner runner;
  Invoker invoker(runner, {});
  const Inputs inputs = invoker.inputs_of(compiler, job);
  INFO(inputs.obstacle);
  REQUIRE(inputs.known());
  runner.is_at_work = true;
  REQUIRE(invoker.compile(compiler, job).ok());

  // Modules are found by listing their folders. So one that was missed is foreseen if making it changes the inputs.
  const Words paths = unforeseen(runner, inputs, invoker);
  REQUIRE_FALSE(paths.empty());
  for (const std::string& path : paths) {
    INFO(path);
    REQUIRE((path.starts_with(folder) && path.ends_with(".mod") && file_state(path).kind == FileState::Kind::absent));
    write_file(to_path(path), "new");
    TracingRunner untraced;
    CHECK(Invoker(untraced, {}).inputs_of(compiler, job).fingerprint != inputs.fingerprint);
    fs::remove(to_path(path));
  }
}
