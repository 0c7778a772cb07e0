// Whether CUDA is configured, and whether nvcc can start on its work.
//
// Each CUDA release refuses host compilers that are newer than it knows. This finds an installed one that it takes.
#include "base/format.hpp"
#include "base/host.hpp"
#include "base/quote.hpp"
#include "diagnose/toolchain/passes.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/messages.hpp"
#include "toolchain/messages/symptoms.hpp"

namespace buildprobe {
namespace {

/// The range of N in the names g++-N and clang++-N that are looked for. It only has to cover what may be installed.
constexpr int newest_host_version = 24;
constexpr int oldest_host_version = 6;

/// In the order in which to try them: GCC before Clang, and the newest first.
Words installed_host_compilers(const WorkingContext& context) {
  Words names{"g++"};
  for (const char* family : {"g++-", "clang++-"})
    for (int version = newest_host_version; version >= oldest_host_version; --version)
      names.push_back(family + std::to_string(version));
  std::erase_if(names, [&](const std::string& name) { return !find_program(name, context); });
  return names;
}

} // namespace

std::string obstacle_to_cuda(const ToolchainUnderTest& tested) {
  const Toolchain& toolchain = tested.toolchain;
  const ToolchainRequest& request = toolchain.request;
  if (!toolchain.compilers.contains(Language::cuda))
    return request.cuda.empty() ? "there is no CUDA compiler" : format_text("cannot find '{}'", request.cuda.front());
  // CUDA_HOME and CUDA_PATH say where a toolkit lies. Machines set them for every build, also those for other targets.
  const bool is_configured = !request.cuda.empty() || !request.cuda_host.empty() || !request.cudaflags.empty() ||
                             !request.cuda_architectures.empty() || !request.cuda_toolkit.empty();
  return is_configured ? toolchain.cuda.obstacle : "CUDACXX is not set";
}

Findings check_named_cuda(const ToolchainUnderTest& tested) {
  const ToolchainRequest& request = tested.toolchain.request;
  // A bare name may be meant for machines that have CUDA. A path promises that this one has.
  if (request.cuda.empty() || !to_path(request.cuda.front()).has_parent_path() ||
      find_program(request.cuda.front(), request.context))
    return {};
  const std::string& path = request.cuda.front();
  return {{.code = "broken-toolchain",
           .message = format_text("There is no CUDA compiler {}", path),
           .culprits = {"CUDACXX=" + quote_command(request.cuda)},
           .fix = "Install it there, or correct CUDACXX",
           .reproduce = quote_command({path, "--version"})}};
}

Findings check_cuda_host(const ToolchainUnderTest& tested) {
  const auto found = tested.toolchain.compilers.find(Language::cuda);
  if (found == tested.toolchain.compilers.end() || found->second.dialect != DialectId::nvcc)
    return {};
  const Compiler& nvcc = found->second;
  const std::string source = "__global__ void nothing() {}";
  // nvcc's headers check the host compiler, so preprocessing shows a refusal in a fraction of the time of a compile.
  const auto attempt = [&](const Words& flags, Depth depth) {
    return tested.invoker.compile(nvcc, {.depth = depth, .flags = flags, .code = source});
  };
  const ToolResult refusal = attempt(nvcc.user_flags(), Depth::preprocess);
  const std::string line = decisive_line(refusal.step.output);
  if (refusal.ok() || !reports_unsupported_host_compiler(line))
    return {};
  const Words host = filter_flags(nvcc.user_flags(), [](const Words& group) { return group[0].starts_with("-ccbin"); });
  const std::string host_name = host.empty() ? "" : ", " + host.back();
  Finding finding{.code = "cuda-host-compiler",
                  .message =
                      format_text("nvcc {} refuses its host compiler{} (stage: compiler)", nvcc.version, host_name),
                  .fix = "Set CUDAHOSTCXX to a compiler that this CUDA release supports",
                  .evidence = line,
                  .reproduce = script_for(nvcc, source, nvcc.user_flags(), std::nullopt)};
  for (const std::string& name : installed_host_compilers(nvcc.context))
    if (attempt(concat(flags_except(nvcc.user_flags(), host), {"-ccbin", name}), Depth::object).ok()) {
      finding.fix = "Set CUDAHOSTCXX=" + name;
      finding.fix_tested = true;
      break;
    }
  return {finding};
}

} // namespace buildprobe
