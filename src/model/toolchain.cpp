#include "model/toolchain.hpp"

#include <algorithm>

namespace buildprobe {

Words Compiler::ldflags() const {
  Words own = link_flags;
  const auto start = std::find_end(own.begin(), own.end(), libs.begin(), libs.end());
  if (start != own.end())
    own.erase(start, start + static_cast<std::ptrdiff_t>(libs.size()));
  return own;
}

} // namespace buildprobe
