#pragma once

#include "base/text.hpp"

namespace buildprobe {

struct Mention {
  std::string name;
  bool quoted = false;
};

/// Every file that a source could read or test for, whatever its conditions turn out to be.
struct IncludeScan {
  std::vector<Mention> mentions;
  /// It names a file in a way that only the preprocessor or the assembler can follow, as in `#include NAME`.
  bool opaque = false;
};

IncludeScan scan_includes(std::string_view source);

} // namespace buildprobe
