#pragma once

#include "format/json.hpp"

namespace buildprobe::test {

/// Throws if the text is not JSON.
Json parse_json(std::string_view text);

} // namespace buildprobe::test
