#pragma once

#include "probe/programs/build.hpp"

namespace buildprobe {

/// A built-in kernel whose needs were met, with the flags and libraries that they bring.
struct ReadyKernel {
  const Probe* probe = nullptr;
  Result inherited;
};

/// Whether the probe is a kernel that can share its check and its program with others.
bool can_batch_kernel(const ProbeContext& context, const Probe& probe);
/// The checks of these kernels, as one object. It needs none of their flags, so it can be compiled while those are
/// sought; `build_kernels` then finds it waiting, unless a kernel has dropped out.
ToolResult compile_kernel_checks(const ProbeContext& context, const std::vector<const Probe*>& kernels);
/// Those that need no instruction set, unless that is all of them.
std::vector<const Probe*> plain_kernels(const ProbeContext& context, const std::vector<const Probe*>& kernels);
/// Compiles one of those, if it is ready, so that `build_kernels` finds it waiting.
void start_on_plain_kernel(const ProbeContext& context, const std::vector<ReadyKernel>& ready);
/// The same for the others, of which it takes the one at `place` in the order of their cost.
void start_on_kernel(const ProbeContext& context, const std::vector<ReadyKernel>& ready, std::size_t place);
/// Builds them into one program. Those that are missing from the result did not build in company, and are to be built
/// alone.
std::map<std::string, BuiltProbe> build_kernels(const ProbeContext& context, const std::vector<ReadyKernel>& ready);

} // namespace buildprobe
