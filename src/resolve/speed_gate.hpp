#pragma once

#include "resolve/verdict.hpp"

namespace buildprobe {

/// Turns a yes into a no if its kernels were measured, and each lost clearly to one that needs fewer instruction sets.
/// Speeds are those of this machine, so this is for the `native` baseline only.
Verdict unless_slower(Verdict verdict, const Results& results);

} // namespace buildprobe
