#pragma once

#include <string_view>

// The shapes of single lines of a compiler's output, for the readers in this folder.
namespace buildprobe {

/// Lines that quote source text or underline it say nothing of their own, whatever words they hold.
bool is_quotation(std::string_view line);
/// Whether the line starts as `file:12:` or `file(12)` does.
bool has_source_position(std::string_view line);

} // namespace buildprobe
