#include "base/record.hpp"

namespace buildprobe {

std::string encode_record(const Words& fields) {
  std::string bytes;
  for (const std::string& field : fields)
    bytes.append(std::to_string(field.size())).append(":").append(field);
  return bytes;
}

std::optional<Words> decode_record(std::string_view bytes) {
  Words fields;
  while (!bytes.empty()) {
    const std::size_t colon = bytes.find(':');
    if (colon == std::string_view::npos)
      return std::nullopt;
    const long long size = parse_integer(bytes.substr(0, colon)).value_or(-1);
    bytes.remove_prefix(colon + 1);
    if (size < 0 || size > std::ssize(bytes))
      return std::nullopt;
    bytes.remove_prefix(fields.emplace_back(bytes.substr(0, static_cast<std::size_t>(size))).size());
  }
  return fields;
}

} // namespace buildprobe
