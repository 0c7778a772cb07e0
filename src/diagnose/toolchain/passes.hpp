#pragma once
// The passes of `doctor`, each of which looks for one kind of fault. doctor.cpp decides which of them run.
// A `baseline` here is the name of one, or empty.

#include "diagnose/experiment.hpp"
#include "probe/engine.hpp"
#include "probe/sanity.hpp"

namespace buildprobe {

/// What a pass returns if it finds that it cannot do its work. It is told with what was left out, not as a finding.
Finding not_examined(std::string reason);

/// The sanity check, with the stage of each failure, and its cause in place of the tool's complaint where we know one.
Sanity diagnose_sanity(const ToolchainUnderTest& tested);

// These read only macros, so they also work where nothing builds.

/// Whether all compilers make code for the same machine.
Findings check_same_target(const ToolchainUnderTest& tested);
/// Whether the flags let all code use instruction sets that the baseline, which must be named, lacks.
Findings check_baseline(const ToolchainUnderTest& tested, const std::string& baseline);
/// Whether the flags name a CPU that lacks part of the baseline, which must be named, or turn part of it off.
Findings check_contradicted_baseline(const ToolchainUnderTest& tested, const std::string& baseline);

// The others need a toolchain that builds programs.

/// Whether a flag turns off an instruction set that an earlier flag, the baseline or the compiler's default turned on.
Findings check_cancelled_features(const ToolchainUnderTest& tested, const std::string& baseline);
/// Whether the user's flags undo those of a probe among `results`, if they come last.
Findings check_overridden_flags(const ToolchainUnderTest& tested, const Results& results);
Findings check_headers(const ToolchainUnderTest& tested);
/// Whether the project of project.hpp builds and runs, in each language and in all together.
Findings check_project(const ToolchainUnderTest& tested, bool with_cuda);
/// Whether a shared library changes the arithmetic or the stack of the process that loads it.
Findings check_process_state(const ToolchainUnderTest& tested);
/// Whether the linker drops a library because it is in LDFLAGS.
Findings check_library_order(const ToolchainUnderTest& tested);
/// Whether the static libraries in the user's flags have what they need, and can go into a shared library.
Findings check_static_libraries(const ToolchainUnderTest& tested);
/// The BLAS and LAPACK, if the user names them.
Findings check_linear_algebra(const ToolchainUnderTest& tested);
/// MPI, if the user names a part of it.
Findings check_mpi(const ToolchainUnderTest& tested);
/// Whether the assembler refuses instruction sets that the compiler has.
Findings check_assembler(const ToolchainUnderTest& tested);
/// The same, for the probes among `results`.
Findings find_old_assembler(const ToolchainUnderTest& tested, const Results& results);
/// Asks the probes that data/probe_rules.toml lists, and reports the answers that it calls faults. `probes`, if
/// there are any, limits it to those.
Findings check_probe_rules(const ToolchainUnderTest& tested, const Words& probes = {});
/// The same for the probes that the engine has answered. These take the place of its own `findings` on the same faults.
void add_faults_of_rules(const ToolchainUnderTest& tested, Engine& engine, Findings& findings);
/// Whether nvcc takes its host compiler.
Findings check_cuda_host(const ToolchainUnderTest& tested);
/// Whether the CUDA compiler that the user gave the path of is there.
Findings check_named_cuda(const ToolchainUnderTest& tested);

// These need programs to run as well.

/// Whether the simplest program starts, also with the user's libraries: the folder, the loader and the CPU.
Findings check_start(const ToolchainUnderTest& tested);
/// Whether the libstdc++ that programs load is as new as the one that they are linked with.
Findings check_cxx_runtime(const ToolchainUnderTest& tested);
/// Whether the flags let all code use instruction sets that this CPU lacks.
Findings check_cpu(const ToolchainUnderTest& tested, const std::string& baseline);

// Reasons to try a pass in a `run`. None starts a process.

bool may_cancel_features(const ToolchainUnderTest& tested);
bool may_hide_standard_headers(const ToolchainUnderTest& tested);
bool may_break_project(const ToolchainUnderTest& tested);
bool may_change_process_state(const ToolchainUnderTest& tested);
bool may_load_other_cxx_runtime(const ToolchainUnderTest& tested);

// What the passes share.

/// Why no CUDA code is to be built; empty if the user configured a CUDA compiler that is there.
std::string obstacle_to_cuda(const ToolchainUnderTest& tested);
bool simplest_programs_start(const ToolchainUnderTest& tested);
/// The target's instruction sets, compiled but not run; none if no flag of the user's could undo theirs.
Results ask_instruction_sets_under_cpu_flags(const ToolchainUnderTest& tested);
/// The ways to give a compiler another assembler, as flags.
std::vector<Words> other_assemblers(const Compiler& compiler);
inline constexpr const char* old_assembler_fix = "Install newer binutils, or point the compiler at them with -B";

} // namespace buildprobe
