#pragma once

#include "model/toolchain.hpp"

#include <functional>

// Finds by experiment which of the user's flags cause a fault.
namespace buildprobe {

/// Whether the fault shows with this variant of the compiler, which has only some of the user's flags.
using FaultTest = std::function<bool(const Compiler&)>;

/// A smallest set of the user's flags, as typed, under which the fault shows: it goes if any one is removed. Empty if
/// it shows with none. Flags that select the toolchain stay in every experiment unless they are the cause themselves.
Words find_culprits(const Compiler& compiler, const FaultTest& shows_fault);

/// The compiler without these flags, wherever they were given.
Compiler without_flags(Compiler compiler, const Words& flags);

/// The fewest of the user's flags whose removal was seen to cure the fault, starting from `culprits`; empty if none
/// was.
Words find_cure(const Compiler& compiler, const Words& culprits, const FaultTest& shows_fault);

/// The one of several culprits to give up: -Werror and -O2 are usually there on purpose. There must be at least one.
Words least_missed(const Words& culprits);

} // namespace buildprobe
