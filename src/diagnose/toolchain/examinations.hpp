#pragma once
// The passes of `doctor`. Each but the first takes a toolchain that builds programs.

#include "diagnose/experiment.hpp"
#include "probe/sanity.hpp"

namespace buildprobe {

/// The sanity check, with the stage of each failure, and its cause in place of its symptom where we know one.
Sanity diagnose_sanity(const ToolchainUnderTest& tested);

Findings check_same_target(const ToolchainUnderTest& tested);
Findings check_baseline(const ToolchainUnderTest& tested, const std::string& baseline);
Findings check_cancelled_features(const ToolchainUnderTest& tested, const std::string& baseline);

/// Whether the simplest program starts: the folder, the loader and the CPU.
Findings check_start(const ToolchainUnderTest& tested);
/// Whether the libstdc++ that programs load is as new as the one that they are linked with.
Findings check_cxx_runtime(const ToolchainUnderTest& tested);

/// Asks every instruction-set probe: which the assembler refuses, and which the flags need and this CPU lacks.
Findings check_assembler(const ToolchainUnderTest& tested);
Findings check_cpu(const ToolchainUnderTest& tested, const std::string& baseline);
/// The ways to give a compiler another assembler, as flags.
std::vector<Words> other_assemblers(const Compiler& compiler);

/// What data/checkups.toml lists.
Findings run_checkups(const ToolchainUnderTest& tested);
Findings check_cuda_host(const ToolchainUnderTest& tested);

} // namespace buildprobe
