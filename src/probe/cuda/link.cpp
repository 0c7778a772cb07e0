// CMake does not let nvcc link. A target that has C++ is linked by the C++ compiler with CXXFLAGS, and any other by
// nvcc's host compiler or by Clang. Each gets LDFLAGS and the CUDA runtime, and only Clang gets CUDAFLAGS.
#include "probe/cuda/link.hpp"

#include "probe/cuda/setup.hpp"
#include "toolchain/flags.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

/// Relocatable device code calls a function of this name, which only a device link defines.
bool needs_device_link(const Artifact& object) {
  return object.name.ends_with(".o") && contains(*object.bytes, "__cudaRegisterLinkedBinary");
}

ToolResult link_device_code(const ProbeContext& context, LinkJob job, const Candidate& choice) {
  const Compiler& nvcc = context.compiler(Language::cuda);
  append(job.flags, concat({"-dlink"}, dialect_of(nvcc).position_independent_flags(nvcc)));
  job.link_flags = choice.link_flags;
  std::erase_if(job.inputs, [](const Artifact& input) { return !needs_device_link(input); });
  job.shared_name.clear();
  job.keeps_output = true;
  ToolResult linked = context.invoker.link(nvcc, job);
  linked.artifact.name = "device.o";
  return linked;
}

/// A probe spells its flags for the CUDA compiler. These are the ones that mean something to the host's link.
Words flags_for_host_link(const ProbeContext& context, const Candidate& choice) {
  const Compiler& cuda = context.compiler(Language::cuda);
  const Words flags = concat(choice.flags, choice.link_flags);
  if (cuda.dialect != DialectId::nvcc)
    return filter_flags(flags, [](const Words& group) { return find_option(group[0]).dialect != DialectId::nvcc; });
  if (flags.empty())
    return {};
  const Words anyway = ask_nvcc_for_link_plan(context.invoker, cuda, {}).link_flags;
  const NvccLinkPlan plan = ask_nvcc_for_link_plan(context.invoker, cuda, flags);
  // If nvcc refuses them, so will the host compiler, and in words that become the reason.
  if (plan.linker.empty())
    return flags;
  return filter_flags(plan.link_flags, [&](const Words& group) { return !has_word(anyway, group[0]); });
}

} // namespace

ToolResult link_with_cuda(const ProbeContext& context, LinkJob job, const Candidate& choice,
                          const std::optional<Words>& cxx_flags) {
  const CudaSetup& setup = context.toolchain.cuda;
  const Compiler& cuda = context.compiler(Language::cuda);
  const bool is_nvcc = cuda.dialect == DialectId::nvcc;
  if (is_nvcc && !setup.host_linker)
    return context.invoker.link(cuda, job);
  if (is_nvcc && std::any_of(job.inputs.begin(), job.inputs.end(), needs_device_link)) {
    ToolResult device_code = link_device_code(context, job, choice);
    if (!device_code.ok())
      return device_code;
    job.inputs.insert(job.inputs.begin(), device_code.artifact);
  }

  const Compiler* linker = &cuda;
  if (cxx_flags || is_nvcc) {
    linker = cxx_flags ? &context.compiler(Language::cxx) : &*setup.host_linker;
    job.flags = cxx_flags.value_or(linker->arguments);
    job.link_flags.resize(job.link_flags.size() - choice.link_flags.size());
    append(job.link_flags, flags_for_host_link(context, choice));
  }
  for (const std::string& folder : setup.library_folders)
    job.link_flags.push_back("-L" + folder);
  append(job.libraries, setup.libraries);
  return context.invoker.link(*linker, job);
}

} // namespace buildprobe
