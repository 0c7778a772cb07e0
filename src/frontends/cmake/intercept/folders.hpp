#pragma once

#include "base/text.hpp"

namespace buildprobe::cmake {

/// The top folders of one configure.
struct Folders {
  std::string source, build;

  /// Whether the build folder holds only what the configure writes, and not the sources too.
  bool builds_apart() const { return !(source + "/").starts_with(build + "/"); }
  /// Puts placeholders for both, and `local` fills them in. A name may be missed, or a placeholder be there already.
  std::string portable(std::string_view text) const;
  std::string local(std::string_view text) const;
};

} // namespace buildprobe::cmake
