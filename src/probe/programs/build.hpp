#pragma once

#include "invoke/executor.hpp"
#include "probe/context.hpp"

// Takes a probe up to, but not through, its run stage.
namespace buildprobe {

struct BuiltProbe {
  Result result;
  std::optional<RunJob> program; ///< If it has a run stage and was linked.
};

/// `inherited` holds the flags and libraries of its needs.
BuiltProbe build_probe(const ProbeContext& context, const Probe& probe, const Result& inherited);

/// How `build_probe` compiles one of the probe's sources when it tries these flags.
CompileJob compile_job_of(const ProbeContext& context, const Probe& probe, const SourceFile& file, const Words& flags);

/// The order of a link line matters, and so may a repeat: one package's `--whole-archive` is not another's, and a
/// static library must follow the last one that needs it.
void append_link_line(Words& link_flags, Words& libraries, const Words& more_flags, const Words& more_libraries);

/// A `main` that calls the function whose index is its argument, or the first.
std::string dispatching_main(const Words& functions);

} // namespace buildprobe
