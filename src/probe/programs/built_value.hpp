#pragma once

#include "probe/context.hpp"

// A probe's `value_from`: values that are read from what was built, and so need no run.
namespace buildprobe {

/// Gives a yes its value. If the objects do not show one, it becomes `unknown`.
void add_value_in_objects(const Probe& probe, const Target& target, const std::vector<ToolResult>& compiled,
                          Result& result);
/// The result's link flags and libraries, as the end of a link command.
std::string link_line_of(const Result& result);

} // namespace buildprobe
