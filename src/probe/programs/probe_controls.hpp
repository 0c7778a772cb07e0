#pragma once

#include "probe/context.hpp"

// The controls of controls.hpp, for the programs of probe files.
namespace buildprobe {

Purpose purpose_of(const Probe& probe);

/// The user's flags as this probe gets them. Where no link follows, the compile itself must reach the assembler, so
/// link-time optimisation is taken out. Where a feature's link decides, the linker is made to refuse undefined symbols.
BaseFlags probe_flags(const ProbeContext& context, const Probe& probe, Language language);

/// Nothing if the way in which the probe was built can be trusted to give this result; else the result to give.
std::optional<Result> distrust_build(const ProbeContext& context, const Probe& probe, const Result& result);

} // namespace buildprobe
