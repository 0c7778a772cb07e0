#pragma once

#include "invoke/invoker.hpp"
#include "toolchain/messages/nvcc_plan.hpp"

namespace buildprobe {

/// Finds and identifies the CUDA compiler, and fills in `Toolchain::cuda`. Changes nothing if there is none, or no C++
/// compiler.
void add_cuda_compiler(Invoker& invoker, Toolchain& toolchain);

/// How nvcc would link under its own `arguments` and these flags.
NvccLinkPlan ask_nvcc_for_link_plan(Invoker& invoker, const Compiler& nvcc, const Words& flags);

} // namespace buildprobe
