#include "diagnose/wording.hpp"

#include <algorithm>

namespace buildprobe {

std::string listing(const Words& items, std::size_t limit) {
  Words shown(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(std::min(limit, items.size())));
  if (shown.size() < items.size())
    shown.push_back(std::to_string(items.size() - shown.size()) + " more");
  if (shown.size() < 2)
    return join(shown, "");
  const std::string last = shown.back();
  shown.pop_back();
  return join(shown, ", ") + " and " + last;
}

std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string limited_lines(const Words& items, std::size_t limit) {
  Words shown(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(std::min(limit, items.size())));
  if (shown.size() < items.size())
    shown.push_back("... and " + std::to_string(items.size() - shown.size()) + " more");
  return join(shown, "\n");
}

std::string excerpt(std::string_view output, std::size_t limit) {
  Words lines;
  for (const std::string_view line : split_lines(trim(output)))
    lines.emplace_back(line);
  return limited_lines(lines, limit);
}

} // namespace buildprobe
