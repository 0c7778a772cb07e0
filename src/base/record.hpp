#pragma once

#include "base/text.hpp"

// The one binary format of the values in the cache: each field is its size in decimal, a colon, and its bytes. A field
// may hold anything, object files and other records included.
namespace buildprobe {

std::string encode_record(const Words& fields);
/// Nothing if the bytes are not a whole record.
std::optional<Words> decode_record(std::string_view bytes);

} // namespace buildprobe
