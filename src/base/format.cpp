#define FMT_HEADER_ONLY
#include "base/format.hpp"

#include <fmt/format.h>

namespace buildprobe {

std::string format_text_with(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

} // namespace buildprobe
