#include "diagnose/wording.hpp"

#include "base/format.hpp"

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
  return format_text("{} and {}", join(shown, ", "), last);
}

std::string counted(std::size_t count, const std::string& noun) {
  const char* plural = count == 1 ? "" : "s";
  return format_text("{} {}{}", count, noun, plural);
}

std::string limited_lines(const Words& items, std::size_t limit) {
  Words shown(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(std::min(limit, items.size())));
  if (shown.size() < items.size())
    shown.push_back(format_text("... and {} more", items.size() - shown.size()));
  return join(shown, "\n");
}

std::string excerpt(std::string_view output, std::size_t limit) {
  Words lines;
  for (const std::string_view line : split_lines(trim(output)))
    lines.emplace_back(line);
  return limited_lines(lines, limit);
}

} // namespace buildprobe
