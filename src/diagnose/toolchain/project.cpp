#include "diagnose/toolchain/project.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "model/language.hpp"
#include "probe/cuda/link.hpp"
#include "probe/fortran/modules.hpp"
#include "probe/fortran/runtime.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

// The sources are right in C89, C++98 and both forms of Fortran. They are short, since `reproduce` holds them all.

std::string part_name(Language language) { return "probe_" + info_of(language).key; }

std::string c_linkage(Language language) { return language == Language::c ? "" : "extern \"C\" "; }

/// A function without its last line.
std::string fortran_heading(const std::string& name) {
  return format_text("      function {0}(n) bind(c)\n      use iso_c_binding\n      integer(c_int), value :: n\n"
                     "      integer(c_int) {0}\n",
                     name);
}

std::string fortran_interface(const std::string& name) {
  return format_text("      interface\n{}      end function\n      end interface\n", fortran_heading(name));
}

std::string part_source(Language language, bool has_runtime) {
  if (language == Language::fortran)
    return fortran_heading(part_name(language)) +
           "      character text\n      write (text, '(i1)') n\n      probe_fortran = index('1', text)\n      end";
  // The kernel must be linked and registered, but there may be no GPU to start it on.
  if (language == Language::cuda)
    return "#include <string>\n__global__ void root(float *x) { *x = sqrtf(*x); }\n"
           "extern \"C\" int probe_cuda(int n) { if (n < 0) root<<<1, 1>>>(0); return n; }";
  if (!has_runtime)
    return format_text("{}int {}(int n) {{ return n; }}", c_linkage(language), part_name(language));
  if (language == Language::c)
    return "#include <stdio.h>\nchar probe_text[16];\nint probe_c(int n) { return sprintf(probe_text, \"%d\", n); }";
  return "#include <string>\nstatic std::string name(\"a\");\n"
         "extern \"C\" int probe_cxx(int n) { return (name + std::string(n, 'b')) == \"ab\"; }";
}

std::string library_source(const std::vector<Language>& languages, const Target& target) {
  const Language lead = languages.front();
  if (lead == Language::fortran)
    return fortran_heading("probe_library") + fortran_interface(part_name(lead)) +
           "      probe_library = probe_fortran(n)\n      end";
  std::string source;
  Words calls;
  for (const Language language : languages) {
    source += format_text("{}int {}(int);\n", c_linkage(lead), part_name(language));
    calls.push_back(part_name(language) + "(n)");
  }
  const char* exported = target.os == "windows" ? "__declspec(dllexport)" : "__attribute__((visibility(\"default\")))";
  return source +
         format_text("{}{} int probe_library(int n) {{ return {}; }}", c_linkage(lead), exported, join(calls, " * "));
}

std::string program_source(Language language) {
  if (language == Language::fortran)
    return "      use iso_c_binding\n" + fortran_interface("probe_library") +
           "      if (probe_library(1_c_int) /= 1) stop 1\n      end";
  return c_linkage(language) + "int probe_library(int);\nint main(void) { return probe_library(1) != 1; }";
}

class ProjectBuilder {
public:
  ProjectBuilder(const ToolchainUnderTest& tested, const ProjectPlan& plan)
      : tested_(tested), plan_(plan), lead_(compiler_of(plan.languages.front())), built_{ScriptedBuild(tested)} {}

  BuiltProject build() {
    const Toolchain& toolchain = tested_.toolchain;
    std::vector<Artifact> inputs{compile(lead_, "library", library_source(plan_.languages, toolchain.target))};
    std::vector<Artifact> parts;
    for (const Language language : plan_.languages) {
      const Compiler& compiler = compiler_of(language);
      const bool has_runtime = !toolchain.request.compile_only && toolchain.target.os != "none" &&
                               !has_trait(compiler.user_flags(), hides_headers);
      // Device code that needs a link of its own is found only among the objects.
      std::vector<Artifact>& place = language == Language::cuda ? inputs : parts;
      place.push_back(compile(compiler, info_of(language).key, part_source(language, has_runtime)));
    }
    if (!plan_.ar.empty() && begin(ProjectStep::archive)) {
      const Artifact archive = built_.steps.archive(plan_.ar, plan_.ranlib, parts);
      // A thin archive only names its objects, so they must be there too.
      if (!built_.steps.ok() || !archive.bytes->starts_with("!<thin>"))
        parts.clear();
      parts.push_back(archive);
    }
    inputs.insert(inputs.end(), parts.begin(), parts.end());
    std::vector<Artifact> libraries;
    if (plan_.shared && begin(ProjectStep::shared_library)) {
      built_.library = link_parts(inputs, "probe");
      inputs = libraries = {built_.library};
    }
    if (!begin(ProjectStep::program))
      return built_;
    inputs.insert(inputs.begin(),
                  built_.steps.compile(lead_, project_flags(lead_), "main", program_source(lead_.language)));
    const Artifact program =
        plan_.shared ? built_.steps.link(lead_, link_as_builds_do(tested_, lead_, inputs)) : link_parts(inputs, "");
    if (begin(ProjectStep::run))
      built_.steps.run(program, libraries);
    return built_;
  }

private:
  const Compiler& compiler_of(Language language) const { return tested_.toolchain.compilers.at(language); }

  bool has_part(Language language) const {
    return std::find(plan_.languages.begin(), plan_.languages.end(), language) != plan_.languages.end();
  }

  /// Whether the step is to be taken.
  bool begin(ProjectStep step) {
    if (!built_.steps.ok() || step > plan_.last_step)
      return false;
    built_.last_step = step;
    built_.language = lead_.language;
    return true;
  }

  Artifact compile(const Compiler& compiler, const std::string& name, const std::string& source) {
    if (built_.steps.ok())
      built_.language = compiler.language;
    Words flags = project_flags(compiler);
    if (plan_.shared)
      append(flags, dialect_of(compiler).position_independent_flags(compiler));
    return built_.steps.compile(compiler, flags, name, source);
  }

  /// With the runtimes of the other languages.
  Artifact link_parts(const std::vector<Artifact>& inputs, const std::string& shared_name) {
    if (!built_.steps.ok())
      return {};
    const ProbeContext context{tested_.invoker, tested_.toolchain, tested_.catalog};
    LinkJob job = link_as_builds_do(tested_, lead_, inputs);
    job.shared_name = shared_name;
    job.keeps_output = true;
    if (plan_.shared)
      append(job.flags, dialect_of(lead_).position_independent_flags(lead_));
    if (has_part(Language::fortran) && lead_.language != Language::fortran) {
      const LinkJob asked{.flags = lead_.user_flags(), .link_flags = lead_.link_flags};
      const FortranRuntime runtime =
          fortran_runtime(context, project_flags(compiler_of(Language::fortran)), lead_, asked);
      // A driver that does not tell its libraries must add them itself, and then needs that of C++.
      if (!runtime.is_known) {
        job.flags = project_flags(compiler_of(Language::fortran));
        if (has_part(Language::cxx))
          job.libraries = {compiler_of(Language::cxx).cxx_library == "libc++" ? "c++" : "stdc++"};
        if (has_part(Language::cuda)) {
          for (const std::string& folder : tested_.toolchain.cuda.library_folders)
            job.link_flags.push_back("-L" + folder);
          job.libraries = concat(tested_.toolchain.cuda.libraries, job.libraries);
        }
        return built_.steps.link(compiler_of(Language::fortran), job);
      }
      append(job.link_flags, runtime.link_flags);
      job.libraries = runtime.libraries;
    }
    if (!has_part(Language::cuda))
      return built_.steps.link(lead_, job);
    const Compiler& cuda = compiler_of(Language::cuda);
    const Words host_flags = job.flags;
    job.flags = cuda.user_flags();
    const ToolResult linked = link_with_cuda(context, job, {}, host_flags);
    // The link of relocatable device code, which `link_with_cuda` does not return if it succeeds.
    if (has_word(linked.step.command, "device.o"))
      built_.steps.add_command(quote_command(concat(concat(cuda.program, cuda.user_flags()),
                                                    {"-dlink", "-Xcompiler=-fPIC", "probe-cuda.o", "-o", "device.o"})));
    return built_.steps.record(linked);
  }

  const ToolchainUnderTest& tested_;
  const ProjectPlan& plan_;
  const Compiler& lead_;
  BuiltProject built_;
};

} // namespace

Words project_flags(const Compiler& compiler) {
  if (compiler.language != Language::fortran)
    return compiler.user_flags();
  return filter_flags(without_module_output(compiler.user_flags()), [](const Words& group) {
    return !is_one_of(group[0], {"-std=f95", "-fvisibility=hidden"});
  });
}

std::string obstacle_to_project(const ToolchainUnderTest& tested) {
  for (const Compiler& compiler : tested.standalone_compilers())
    if (compiler.dialect != DialectId::gnu)
      return "it is written for compilers with GCC's command line";
  return "";
}

std::string obstacle_to_shared_library(const ToolchainUnderTest& tested) {
  const Toolchain& toolchain = tested.toolchain;
  if (toolchain.request.compile_only)
    return "--compile-only forbids links";
  if (toolchain.target.os == "none" || toolchain.target.arch.starts_with("wasm"))
    return "this target has no loader";
  for (const Compiler& compiler : tested.standalone_compilers())
    for (const char* flag : {"-static", "--static", "-static-pie"})
      if (has_word(concat(compiler.user_flags(), compiler.link_flags), flag))
        return format_text("the flags have {}", flag);
  return obstacle_to_project(tested);
}

Words default_archiver(const ToolchainUnderTest& tested) {
  const Compiler compiler = tested.standalone_compilers().front();
  Words names{compiler.triple + "-ar", "ar"};
  // GNU's archiver knows no other system's objects, and nobody would take it for them.
  if (info_of(compiler).family == CompilerFamily::clang && compiler.target.os != host_os() &&
      !find_program(names.front(), compiler.context))
    names = {"llvm-ar-" + compiler.version.substr(0, compiler.version.find('.')), "llvm-ar"};
  else if (info_of(compiler).family == CompilerFamily::gcc)
    names.front() = trim(tested.invoker.query(compiler, {"-print-prog-name=ar"}).printed);
  for (const std::string& name : names)
    if (!name.empty() && find_program(name, compiler.context))
      return {name};
  return {};
}

ProjectPlan plan_project(const ToolchainUnderTest& tested, std::vector<Language> languages) {
  const ToolchainRequest& request = tested.toolchain.request;
  ProjectPlan plan{std::move(languages), request.ar, request.ranlib, obstacle_to_shared_library(tested).empty()};
  if (plan.ar.empty())
    plan.ar = default_archiver(tested);
  if (request.compile_only)
    plan.last_step = ProjectStep::archive;
  else if (!tested.obstacle_to_running().empty())
    plan.last_step = ProjectStep::program;
  return plan;
}

BuiltProject build_project(const ToolchainUnderTest& tested, const ProjectPlan& plan) {
  return ProjectBuilder(tested, plan).build();
}

} // namespace buildprobe
