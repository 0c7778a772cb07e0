#pragma once
// The syntax of CMakeCache.txt. Pure.

#include "base/text.hpp"

#include <map>

namespace buildprobe {

struct CacheVariable {
  std::string value;
  std::string help; ///< For a check, such as "Have function puts".
  std::string type; ///< Such as STRING or INTERNAL; empty if the line gives none.

  bool is_true() const;
};
using CMakeCacheFile = std::map<std::string, CacheVariable>;

/// Tolerates any text. Of several lines for one name, the last counts.
CMakeCacheFile parse_cmake_cache(std::string_view text);

} // namespace buildprobe
