#include "format/cmake_cache.hpp"

#include <algorithm>

namespace buildprobe {

bool CacheVariable::is_true() const {
  return !is_one_of(to_lower(value), {"", "0", "off", "no", "false", "n", "ignore"}) && !value.ends_with("NOTFOUND");
}

CMakeCacheFile parse_cmake_cache(std::string_view text) {
  CMakeCacheFile cache;
  std::string help;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("//")) {
      help += line.substr(2);
      continue;
    }
    // NAME:TYPE=VALUE. CMake puts a name with a colon in double quotes, and a value that ends in a blank in single
    // ones.
    const bool quoted = line.starts_with('"');
    const std::size_t name_end = quoted ? line.find('"', 1) : line.find_first_of(":=");
    const std::size_t equals = line.find('=', name_end);
    if (!line.starts_with('#') && equals != std::string_view::npos) {
      std::string_view value = line.substr(equals + 1);
      if (value.size() > 1 && value.starts_with('\'') && value.ends_with('\''))
        value = value.substr(1, value.size() - 2);
      std::string_view type = line.substr(name_end, equals - name_end);
      type.remove_prefix(std::min(type.find_first_not_of("\":"), type.size()));
      const std::size_t name_start = quoted ? 1 : 0;
      const std::string name(line.substr(name_start, name_end - name_start));
      cache[name] = {std::string(value), help, std::string(type)};
    }
    help.clear();
  }
  return cache;
}

} // namespace buildprobe
