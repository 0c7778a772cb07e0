#pragma once

#include <string>
#include <string_view>

// The sequences with which tools colour their messages and make links of them.
namespace buildprobe {

/// The length of the sequence that `text` starts with, whose first byte is the escape character.
std::size_t escape_sequence_length(std::string_view text);
std::string strip_escapes(std::string_view text);

} // namespace buildprobe
