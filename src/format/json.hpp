#pragma once

#include "model/report.hpp"

#include <map>
#include <variant>

namespace buildprobe {

/// A JSON value, for callers that should not pay for the parser's header. Members keep their order.
struct Json {
  struct Member;
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;
  std::variant<std::nullptr_t, bool, long long, double, std::string, Array, Object> value;

  /// The member of an object, or null if this is no object or lacks it.
  const Json& operator[](std::string_view key) const;
  /// Each gives an empty value if this is of another type.
  const std::string& text() const;
  const Array& array() const;
  const Object& object() const;
};

struct Json::Member {
  std::string key;
  Json value;
};

Json json_array(const Words& words);
/// Indented, with a final line break. Invalid UTF-8 is replaced.
std::string json_text(const Json& json);

/// The document of `--json`, as an object to which a command may add members.
Json report_json(const Report& report);

} // namespace buildprobe
