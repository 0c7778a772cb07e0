// A kernel alone costs its own compile, that of its check, a link, and on x86 half a second for immintrin.h. Only the
// first of these is the kernel. So in a batch each kernel is still a translation unit of its own, under its own flags
// and the build's optimisation, and the rest is shared:
//
//   - All checks are one translation unit, which is barely optimised (probes/kernels/batch/checks.hpp).
//   - All kernels are linked into one program, as in a library with several backends. Its argument chooses one.
//   - Kernels read only the parts of immintrin.h that they use (probes/kernels/batch/intrinsics). That all of it
//     compiles here is shown once: by the probes of their instruction sets where those read the same files, else by
//     one kernel.
//
// A batch only ever says "yes": every other answer is found alone.
#include "probe/programs/kernel_batch.hpp"

#include "base/files.hpp"
#include "base/format.hpp"
#include "probe/programs/probe_controls.hpp"
#include "probe/programs/source_demands.hpp"
#include "toolchain/compilers.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/isa_flags.hpp"
#include "toolchain/variables.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::string_view kernels_folder = "probes/kernels/";

struct BatchedKernel {
  const Probe* probe = nullptr;
  Result inherited;
  Words flags;                     ///< The first spelling of the inherited ones.
  bool has_other_spelling = false; ///< Then a complaint about `flags` is reason to try that one.
  ToolResult compiled;

  bool passed() const { return compiled.ok() && (!has_other_spelling || compiled.step.output.empty()); }
};
using BatchedKernels = std::vector<BatchedKernel>;

/// A namespace of its own keeps a kernel's inline functions from those that were compiled under other flags.
std::string namespace_of(const Probe& kernel) { return replace_all(kernel.id, ".", "_"); }

/// Whether the probes of the kernel's instruction sets have read the whole header as the kernel would. They are C, so
/// that holds only for the other driver of one compiler, under the same flags, of which none brings headers or macros.
bool was_whole_header_read(const ProbeContext& context, const BatchedKernel& kernel) {
  const auto reads_it = [&](const std::string& id) {
    const Probe& set = context.catalog.probes.at(id);
    return set.builtin && contains(set.code, "#include <immintrin.h>");
  };
  const Words& sets = kernel.inherited.instruction_sets;
  if (std::none_of(sets.begin(), sets.end(), reads_it))
    return false;
  const Compiler& c = context.compiler(Language::c);
  const Compiler& cxx = context.compiler(Language::cxx);
  const Words flags = cxx.user_flags();
  const Words folders = tool_variables(VariableUse::include_folders);
  const auto is_set = [&](const std::string& variable) { return cxx.context.environment.get(variable).has_value(); };
  const auto is_plain = [](const std::string& flag) {
    return starts_with_any(flag, {"-O", "-g", "-m", "-f", "-pipe"});
  };
  return sibling_commands(c.program, Language::cxx) == std::vector<Words>(1, cxx.program) && c.id == cxx.id &&
         c.version == cxx.version && c.user_flags() == cxx.user_flags() &&
         std::all_of(flags.begin(), flags.end(), is_plain) && std::none_of(folders.begin(), folders.end(), is_set);
}

ToolResult compile_kernel(const ProbeContext& context, const BatchedKernel& kernel, bool is_first) {
  CompileJob job = compile_job_of(context, *kernel.probe, kernel.probe->sources.front(), kernel.flags);
  job.flags.push_back("-DKERNEL_BACKEND=" + namespace_of(*kernel.probe));
  if (!is_first || was_whole_header_read(context, kernel))
    job.flags.push_back("-I" + context.invoker.builtin_path("probes/kernels/batch/intrinsics"));
  return context.invoker.compile(context.compiler(Language::cxx), job);
}

/// The same for the same kernels in any order.
std::string checks_source(std::vector<const Probe*> kernels) {
  std::sort(kernels.begin(), kernels.end(), [](const Probe* one, const Probe* other) { return one->id < other->id; });
  Words families;
  std::string definitions;
  std::string calls;
  for (const Probe* kernel : kernels) {
    const std::string family = path_text(to_path(kernel->sources.back().path).parent_path().filename());
    append_new(families, {format_text("#define KERNEL_FAMILY_{}\n", family)});
    definitions += format_text("KERNEL_CHECK_{}({})\n", family, namespace_of(*kernel));
    calls += format_text("  if (argc > 1 && strcmp(argv[1], \"{}\") == 0) return check_{}(argc - 1, argv + 1);\n",
                         kernel->id, namespace_of(*kernel));
  }
  return format_text("{}#include <batch/checks.hpp>\n{}int main(int argc, char** argv) {{\n{}  return 2;\n}}\n",
                     join(families, ""), definitions, calls);
}

std::vector<const Probe*> probes_among(const BatchedKernels& kernels) {
  std::vector<const Probe*> probes;
  for (const BatchedKernel& kernel : kernels)
    probes.push_back(kernel.probe);
  return probes;
}

ToolResult link_kernels(const ProbeContext& context, const BatchedKernels& kernels, const ToolResult& checks) {
  const BaseFlags base = probe_flags(context, *kernels.front().probe, Language::cxx);
  LinkJob job{.flags = base.compile, .link_flags = base.link, .inputs = {checks.artifact}, .keeps_output = true};
  for (const BatchedKernel& kernel : kernels) {
    job.inputs.push_back(kernel.compiled.artifact);
    // The flags of an instruction set stay with their own files. Those of OpenMP bring its runtime.
    if (kernel.inherited.instruction_sets.empty())
      append_new_flags(job.flags, kernel.flags);
    append_new_flags(job.link_flags, kernel.inherited.link_flags);
    append_new(job.libraries, kernel.inherited.libraries);
  }
  return context.invoker.link(context.compiler(Language::cxx), job);
}

std::size_t count_with_implied(const Catalog& catalog, Words sets) {
  for (std::size_t index = 0; index < sets.size(); ++index)
    append_new(sets, catalog.probes.at(sets[index]).implies);
  return sets.size();
}

/// Those with the most instruction sets come first, since they take longest and read most of the header.
BatchedKernels batched_kernels(const ProbeContext& context, const std::vector<ReadyKernel>& ready) {
  BatchedKernels kernels;
  for (const ReadyKernel& kernel : ready) {
    const std::vector<Words> spellings = merge_isa_flags(context.compiler(Language::cxx), kernel.inherited.flags);
    kernels.push_back({kernel.probe, kernel.inherited, spellings.front(), spellings.size() > 1});
  }
  std::stable_sort(kernels.begin(), kernels.end(), [&](const BatchedKernel& one, const BatchedKernel& other) {
    return count_with_implied(context.catalog, one.inherited.instruction_sets) >
           count_with_implied(context.catalog, other.inherited.instruction_sets);
  });
  return kernels;
}

} // namespace

bool can_batch_kernel(const ProbeContext& context, const Probe& probe) {
  if (!probe.builtin || probe.language != Language::cxx || probe.sources.size() != 2 ||
      !probe.sources.front().path.starts_with(kernels_folder) || !applies_to(probe, context.toolchain.target))
    return false;
  const Compiler& compiler = context.compiler(Language::cxx);
  const BaseFlags flags = base_flags(Purpose::payload, compiler, context.toolchain);
  // Under link-time optimisation a kernel's code is made at the link, which must then have its flags.
  return info_of(compiler).has_gnu_driver && context.can_link() &&
         !has_role(concat(flags.compile, flags.link), FlagRole::link_time_optimisation);
}

ToolResult compile_kernel_checks(const ProbeContext& context, const std::vector<const Probe*>& kernels) {
  const Probe& any = *kernels.front();
  CompileJob job = compile_job_of(context, any, any.sources.back(), {});
  job.path.clear();
  job.code = checks_source(kernels);
  job.flags.emplace_back("-Og");
  job.flags.push_back("-I" + context.invoker.builtin_path("probes/kernels"));
  return context.invoker.compile(context.compiler(Language::cxx), job);
}

std::vector<const Probe*> plain_kernels(const ProbeContext& context, const std::vector<const Probe*>& kernels) {
  const auto is_instruction_set = [&](const std::string& need) {
    const auto found = context.catalog.probes.find(need);
    return found != context.catalog.probes.end() && found->second.kind == ProbeKind::instruction_set;
  };
  std::vector<const Probe*> plain;
  for (const Probe* kernel : kernels)
    if (std::none_of(kernel->needs.begin(), kernel->needs.end(), is_instruction_set))
      plain.push_back(kernel);
  if (plain.size() == kernels.size())
    plain.clear();
  return plain;
}

void start_on_plain_kernel(const ProbeContext& context, const std::vector<ReadyKernel>& ready) {
  for (const BatchedKernel& kernel : batched_kernels(context, ready))
    compile_kernel(context, kernel, false);
}

void start_on_kernel(const ProbeContext& context, const std::vector<ReadyKernel>& ready, std::size_t place) {
  if (place < ready.size())
    compile_kernel(context, batched_kernels(context, ready)[place], place == 0);
}

std::map<std::string, BuiltProbe> build_kernels(const ProbeContext& context, const std::vector<ReadyKernel>& ready) {
  if (ready.empty())
    return {};
  BatchedKernels kernels = batched_kernels(context, ready);
  for (std::size_t place = 0; place < kernels.size(); ++place)
    kernels[place].compiled = compile_kernel(context, kernels[place], place == 0);
  if (!kernels.front().passed())
    return {};
  std::erase_if(kernels, [](const BatchedKernel& kernel) { return !kernel.passed(); });
  const ToolResult checks = compile_kernel_checks(context, probes_among(kernels));
  if (!checks.ok())
    return {};
  const ToolResult linked = link_kernels(context, kernels, checks);
  if (!linked.ok())
    return {};

  std::map<std::string, BuiltProbe> all;
  for (const BatchedKernel& kernel : kernels) {
    BuiltProbe& built = all[kernel.probe->id];
    built.result = yes_because({kernel.compiled.step, checks.step, linked.step});
    built.result.flags = kernel.flags;
    built.result.link_flags = kernel.inherited.link_flags;
    built.result.libraries = kernel.inherited.libraries;
    built.result.definitions = definitions_of(*kernel.probe, context.catalog);
    built.program = RunJob{linked.artifact, {}, {kernel.probe->id}};
  }
  return all;
}

} // namespace buildprobe
