#pragma once

#include "model/result.hpp"

// Reads what compilers, assemblers and linkers of every dialect print under LC_ALL=C. Pure.
namespace buildprobe {

/// Whether a failure speaks of the machine rather than the code: a crash, or a lack of memory, disk or descriptors.
/// So does one that gives no verdict at all.
bool shows_tool_fault(std::string_view output);
/// Why a compile or link failed.
Cause classify_failure(std::string_view output, Stage stage);
/// The line that best says why it failed.
std::string decisive_line(std::string_view output);
/// The warnings that are not about a place in the source.
Words general_warnings(std::string_view output);
/// Those of them that say that a flag is unknown, ignored or in conflict.
Words flag_complaints(std::string_view output);
/// As C spells them; `leading_underscore` is for targets whose linker adds one.
Words undefined_symbols(std::string_view output, bool leading_underscore);

} // namespace buildprobe
