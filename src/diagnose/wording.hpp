#pragma once
// Pieces of the sentences in findings.

#include "base/text.hpp"

#include <cstddef>

namespace buildprobe {

/// "a", "a and b", "a, b and c"; beyond `limit` items, "a, b and 3 more".
std::string listing(const Words& items, std::size_t limit = static_cast<std::size_t>(-1));
/// "1 symbol", "2 symbols".
std::string counted(std::size_t count, const std::string& noun);
/// One item a line, and a last line that counts those beyond `limit`.
std::string limited_lines(const Words& items, std::size_t limit);
/// The first lines of a tool's output.
std::string excerpt(std::string_view output, std::size_t limit = 12);

} // namespace buildprobe
