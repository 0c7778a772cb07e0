#pragma once

#include "probe/context.hpp"

namespace buildprobe {

/// Adds to the reason of each "no" about a C header that `_GNU_SOURCE`, or else C++, was seen to make it a yes.
void add_hints(const ProbeContext& context, const Questions& questions, Results& results);
/// Whether `add_hints` is likely to have work, once these are answered.
bool expects_hints(const Questions& questions);
/// Does the part of that work that needs no answer.
void start_on_hints(const ProbeContext& context);

} // namespace buildprobe
