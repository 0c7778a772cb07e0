// The CUDA compiler is nvcc or Clang, and either works with one toolkit. nvcc may be a link or a script, and toolkits
// are laid out in many ways, so it is nvcc that is asked where its toolkit and its libraries are, as CMake asks it.
#include "probe/cuda/setup.hpp"

#include "base/format.hpp"
#include "base/host.hpp"
#include "model/language.hpp"
#include "toolchain/cuda_architectures.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/identity.hpp"
#include "toolchain/messages.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

constexpr std::string_view clang_toolkit_option = "--cuda-path=";
/// Where NVIDIA's installer puts it. CMake looks there for Clang's toolkit, but not for the compiler.
constexpr const char* usual_toolkit = "/usr/local/cuda";

std::string nvcc_name() { return info_of(Language::cuda).usual_compilers.front(); }

/// The path of nvcc in a toolkit, or nothing for an empty name.
Words nvcc_in(const std::string& toolkit) {
  return toolkit.empty() ? Words{} : Words{path_text(to_path(toolkit) / "bin" / nvcc_name())};
}

Words nvcc_in_variable(const WorkingContext& context, const char* name) {
  return nvcc_in(context.environment.get(name).value_or(""));
}

std::optional<Compiler> first_cuda_compiler(const std::vector<Words>& commands, const WorkingContext& context) {
  for (const Words& command : commands) {
    if (command.empty())
      continue;
    std::string missing;
    if (Compiler found = locate_compiler(Language::cuda, command, missing, context); missing.empty())
      return found;
  }
  return std::nullopt;
}

/// CMake's places, and PyTorch's CUDA_HOME.
std::optional<Compiler> find_cuda_compiler(const ToolchainRequest& request, const Compiler& cxx) {
  const WorkingContext& context = request.context;
  if (!request.cuda.empty())
    return first_cuda_compiler({request.cuda}, context);
  const Words beside_cxx{path_text(to_path(cxx.program.front()).parent_path() / nvcc_name())};
  return first_cuda_compiler({{nvcc_name()},
                              nvcc_in_variable(context, "CUDA_PATH"),
                              nvcc_in_variable(context, "CUDA_HOME"),
                              nvcc_in(request.cuda_toolkit),
                              beside_cxx},
                             context);
}

std::optional<Compiler> find_nvcc_for_clang(const ToolchainRequest& request, const Compiler& clang) {
  const WorkingContext& context = request.context;
  Words from_flags;
  for (const std::string& flag : clang.user_flags())
    if (flag.starts_with(clang_toolkit_option))
      from_flags = nvcc_in(flag.substr(clang_toolkit_option.size()));
  return first_cuda_compiler({from_flags,
                              nvcc_in(request.cuda_toolkit),
                              nvcc_in_variable(context, "CUDA_PATH"),
                              {nvcc_name()},
                              nvcc_in_variable(context, "CUDA_HOME"),
                              nvcc_in(usual_toolkit)},
                             context);
}

void give_host_compiler(Compiler& nvcc, const Compiler& host, const std::string& folder) {
  nvcc.id = "nvcc";
  nvcc.dialect = DialectId::nvcc;
  append(nvcc.arguments, {"-ccbin", host.program.front()});
  for (const std::string& flag : anchor_paths(host.arguments, folder))
    nvcc.arguments.push_back("-Xcompiler=" + flag);
}

void note_toolkit(const Compiler& nvcc, const NvccLinkPlan& plan, CudaSetup& setup) {
  setup.toolkit = plan.toolkit;
  if (setup.toolkit.empty())
    setup.toolkit = path_text(to_path(nvcc.program.front()).parent_path().parent_path());
  for (const Words& group : group_flags(plan.link_flags)) {
    const Argument argument = find_option(group.front()).argument;
    if (argument == Argument::library_folder)
      setup.library_folders.push_back(argument_of(group));
    else if (argument == Argument::library)
      setup.libraries.push_back(argument_of(group));
  }
}

void give_architectures(Compiler& cuda, const Words& architectures, CudaSetup& setup) {
  setup.architectures = architectures;
  setup.architecture_flags = cuda_architecture_flags(cuda, architectures);
  append(cuda.arguments, setup.architecture_flags);
}

void set_up_nvcc(Invoker& invoker, Compiler& nvcc, const Words& architectures, Toolchain& toolchain) {
  const ToolchainRequest& request = toolchain.request;
  CudaSetup& setup = toolchain.cuda;
  std::string missing;
  Compiler host = toolchain.compilers.at(Language::cxx);
  nvcc.target = host.target;
  if (!request.cuda_host.empty())
    host = locate_compiler(Language::cxx, request.cuda_host, missing, request.context);
  give_host_compiler(nvcc, host, toolchain.folder);
  const Compiler plain = nvcc;
  give_architectures(nvcc, architectures, setup);

  NvccLinkPlan plan = ask_nvcc_for_link_plan(invoker, nvcc, nvcc.flags);
  // nvcc then builds for its default, but older versions of CMake stop at `native`.
  if (plan.found_no_gpu && has_word(architectures, "native") && !plan.default_architecture.empty()) {
    nvcc = plain;
    give_architectures(nvcc, {plan.default_architecture}, setup);
  }
  // A probe may be built without the flag that nvcc refuses.
  if (plan.linker.empty())
    plan = ask_nvcc_for_link_plan(invoker, plain, {});
  note_toolkit(nvcc, plan, setup);
  if (plan.linker.empty())
    return;
  // The user's flags and nvcc's own variables may name another host compiler than ours.
  if (plan.linker != host.program.front())
    host = locate_compiler(Language::cxx, {plan.linker}, missing, request.context);
  host.target = nvcc.target;
  setup.host_linker = host;
}

/// What CMake makes of `all` and `all-major` for Clang: machine code for the GPUs that both it and the toolkit know,
/// and PTX for the newest.
Words gpus_known_to_clang(Invoker& invoker, const Compiler& clang, const Compiler& nvcc, bool only_major) {
  Words listed = split_words(replace_all(invoker.query(nvcc, {"--list-gpu-code"}).printed, "sm_", ""));
  std::sort(listed.begin(), listed.end(),
            [](const std::string& left, const std::string& right) { return compare_versions(left, right) < 0; });
  Words known;
  for (const std::string& name : listed) {
    if (only_major && !known.empty() && !name.ends_with('0'))
      continue;
    const Words flags = concat(clang.arguments, cuda_architecture_flags(clang, {name}));
    if (invoker.compile(clang, {Depth::preprocess, concat(flags, {"--cuda-device-only", "-nocudainc"}), "\n"}).ok())
      known.push_back(name);
  }
  for (std::size_t index = 0; index + 1 < known.size(); ++index)
    known[index] += "-real";
  return known;
}

void set_up_clang(Invoker& invoker, Compiler& clang, Words architectures, Toolchain& toolchain) {
  CudaSetup& setup = toolchain.cuda;
  Compiler as_cxx = clang;
  as_cxx.language = Language::cxx;
  const Words flags = concat(toolchain_flags(clang.user_flags()), {"-dM"});
  clang.macros = read_macros(invoker.compile(as_cxx, {Depth::preprocess, flags, identity_source(nullptr)}).printed);
  read_identity(clang);

  std::optional<Compiler> nvcc = find_nvcc_for_clang(toolchain.request, clang);
  if (!nvcc) {
    setup.obstacle = "Clang needs a CUDA toolkit, and none with an nvcc was found; set CUDAToolkit_ROOT";
    return;
  }
  give_host_compiler(*nvcc, toolchain.compilers.at(Language::cxx), toolchain.folder);
  const NvccLinkPlan plan = ask_nvcc_for_link_plan(invoker, *nvcc, {});
  note_toolkit(*nvcc, plan, setup);
  const std::string& root = plan.device_library_root.empty() ? setup.toolkit : plan.device_library_root;
  clang.arguments.push_back(format_text("{}{}", clang_toolkit_option, root));
  // Clang's own default may be a GPU that the toolkit no longer knows.
  if (architectures.empty() && !plan.default_architecture.empty())
    architectures = {plan.default_architecture};
  else if (is_architecture_set(architectures) && !has_word(architectures, "native"))
    architectures = gpus_known_to_clang(invoker, clang, *nvcc, has_word(architectures, "all-major"));
  give_architectures(clang, architectures, setup);
}

} // namespace

void add_cuda_compiler(Invoker& invoker, Toolchain& toolchain) {
  const ToolchainRequest& request = toolchain.request;
  if (!toolchain.compilers.contains(Language::cxx))
    return;
  std::optional<Compiler> cuda = find_cuda_compiler(request, toolchain.compilers.at(Language::cxx));
  if (!cuda)
    return;
  cuda->flags = request.cudaflags;
  cuda->link_flags = concat(request.ldflags, request.libs);
  cuda->libs = request.libs;
  const Words architectures = parse_cuda_architectures(request.cuda_architectures);
  const std::string banner = invoker.query(*cuda, {"--version"}).printed;
  if (is_clang_banner(banner)) {
    set_up_clang(invoker, *cuda, architectures, toolchain);
  } else {
    cuda->version = read_nvcc_version(banner);
    set_up_nvcc(invoker, *cuda, architectures, toolchain);
  }
  toolchain.compilers[Language::cuda] = *cuda;
}

NvccLinkPlan ask_nvcc_for_link_plan(Invoker& invoker, const Compiler& nvcc, const Words& flags) {
  const Dialect& dialect = dialect_of(nvcc);
  // With --keep, its own objects have plain names, and the same in every run.
  const LinkLine line{.flags = concat({dialect.plan_flag(), "--keep"}, nvcc.arguments),
                      .inputs = {"probe.o"},
                      .link_flags = flags,
                      .output = "probe"};
  return read_nvcc_link_plan(invoker.query(nvcc, dialect.link_arguments(nvcc, line)).step.output);
}

} // namespace buildprobe
