#include "probe/fortran/runtime.hpp"

#include "base/files.hpp"
#include "base/format.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages/driver_plan.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// What a driver adds to a link by itself.
struct ImplicitLink {
  Words folders, run_paths;
  Words libraries; ///< Without `-l`. One that must be static is `:libNAME.a`.
  Words archives;  ///< Named by their paths.
};

std::string real_path(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(to_path(path), error);
  return error ? path : path_text(real);
}

/// Of the user's link flags only those count that choose the driver's own libraries.
std::optional<ImplicitLink> implicit_link(Invoker& invoker, const Compiler& compiler, const Words& flags,
                                          const Words& link_flags) {
  const auto chooses_libraries = [](const Words& group) {
    return group[0].starts_with("-static") || role_of(group) == FlagRole::selects_toolchain;
  };
  const Words plan_flags = concat({dialect_of(compiler).plan_flag()}, flags);
  LinkJob job = anchored_job(compiler, LinkJob{plan_flags, filter_flags(link_flags, chooses_libraries)});
  job.inputs = {make_artifact("probe.o", "")};
  Invocation invocation = invocation_of(compiler, job);
  invocation.output.clear();
  const ToolResult planned = invoker.run(invocation);
  const Words command = last_planned_command(planned.step.output);
  if (!planned.ok() || !has_word(command, "probe.o"))
    return std::nullopt;
  ImplicitLink link;
  bool is_static = false;
  for (std::size_t index = 1; index < command.size(); ++index) {
    const std::string& word = command[index];
    const bool has_next = index + 1 < command.size();
    if (is_one_of(word, {"-Bstatic", "-Bdynamic"}))
      is_static = word == "-Bstatic";
    else if (word == "-lto_library")
      ++index;
    else if (word == "-rpath" && has_next)
      append_new(link.run_paths, {command[++index]});
    else if (word.starts_with("-L"))
      append_new(link.folders, {real_path(word == "-L" && has_next ? command[++index] : word.substr(2))});
    else if (word.starts_with("-l"))
      link.libraries.push_back(is_static ? format_text(":lib{}.a", word.substr(2)) : word.substr(2));
    else if (!word.starts_with('-') && word.ends_with(".a"))
      append_new(link.archives, {real_path(word)});
  }
  return link;
}

bool holds_library(const std::string& folder, const std::string& library) {
  const auto holds = [&](const std::string& name) {
    return file_state(folder + "/" + name).kind == FileState::Kind::file;
  };
  if (library.starts_with(':'))
    return holds(library.substr(1));
  const auto suffixes = {".so", ".a", ".dylib", ".dll.a"};
  return std::any_of(suffixes.begin(), suffixes.end(),
                     [&](const char* suffix) { return holds("lib" + library + suffix); });
}

} // namespace

FortranRuntime fortran_runtime(const ProbeContext& context, const Words& flags, const Compiler& linker,
                               const LinkJob& job) {
  const std::optional<ImplicitLink> fortran =
      implicit_link(context.invoker, context.compiler(Language::fortran), flags, job.link_flags);
  if (!fortran)
    return {.is_known = false};
  const ImplicitLink own = implicit_link(context.invoker, linker, job.flags, job.link_flags).value_or(ImplicitLink{});
  FortranRuntime runtime;
  for (const std::string& library : fortran->libraries) {
    // Every C compiler brings its own kind of these. A C++ driver adds libm, but the answer must hold for C as well.
    const bool is_basic = is_one_of(library, {"c", "gcc", "gcc_s", "gcc_eh", "System"});
    if (is_basic || (has_word(own.libraries, library) && library != "m"))
      continue;
    // A static library must come before those that it needs, so of two mentions the last counts.
    std::erase(runtime.libraries, library);
    runtime.libraries.push_back(library);
  }
  // A build links the OpenMP runtimes of both drivers, in an order that we cannot know. LLVM's can stand in for GCC's,
  // but not the reverse, so the order that shows the fault has GCC's first.
  if (has_word(own.libraries, "gomp") && has_word(runtime.libraries, "omp"))
    runtime.libraries.insert(runtime.libraries.begin(), "gomp");
  // The first folder that holds a library is the one that the Fortran driver would take it from.
  for (const std::string& library : runtime.libraries) {
    const auto holds_it = [&](const std::string& folder) { return holds_library(folder, library); };
    const auto folder = std::find_if(fortran->folders.begin(), fortran->folders.end(), holds_it);
    const auto own_folder = std::find_if(own.folders.begin(), own.folders.end(), holds_it);
    if (folder != fortran->folders.end() && (own_folder == own.folders.end() || *own_folder != *folder))
      append_new(runtime.link_flags, {"-L" + *folder});
  }
  for (const std::string& folder : fortran->run_paths)
    if (!has_word(own.run_paths, folder))
      runtime.link_flags.push_back("-Wl,-rpath," + folder);
  for (const std::string& archive : fortran->archives)
    if (!has_word(own.archives, archive))
      runtime.link_flags.push_back(archive);
  return runtime;
}

} // namespace buildprobe
