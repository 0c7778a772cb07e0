#include "toolchain/messages/lines.hpp"

#include "base/text.hpp"

#include <cctype>

namespace buildprobe {

bool is_quotation(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" 0123456789");
  return first == std::string::npos || line[first] == '|' || line[first] == '^';
}

bool has_source_position(std::string_view line) {
  const std::string_view head = line.substr(0, line.find(": "));
  for (std::size_t index = 1; index + 1 < head.size(); ++index)
    if ((head[index] == ':' || head[index] == '(') && std::isdigit(static_cast<unsigned char>(head[index + 1])) != 0)
      return !contains(head, "<command");
  return false;
}

} // namespace buildprobe
