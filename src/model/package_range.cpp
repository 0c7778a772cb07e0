#include "model/package_range.hpp"

#include <algorithm>

namespace buildprobe {

bool relation_holds(std::string_view relation, int order) {
  if (relation == "!=")
    return order != 0;
  if (order == 0)
    return relation.ends_with('=');
  if (order < 0)
    return relation.starts_with('<');
  return relation.starts_with('>');
}

bool PackageRange::holds(std::string_view version) const {
  return std::all_of(bounds.begin(), bounds.end(), [&](const Bound& bound) {
    return relation_holds(bound.relation, compare_versions(version, bound.version));
  });
}

std::optional<PackageRange> parse_package_range(std::string_view text) {
  const std::size_t name_end = std::min(text.find_first_of("<>=!"), text.size());
  PackageRange range{std::string(trim(text.substr(0, name_end)))};
  if (range.name.empty() || range.name.starts_with('-') || contains_any(range.name, {" ", ","}))
    return std::nullopt;
  if (name_end == text.size())
    return range;
  for (const std::string_view part : split(text.substr(name_end), ',')) {
    const std::string_view bound = trim(part);
    std::string_view relation = bound.substr(0, bound.find_first_not_of("<>=!"));
    const std::string_view version = trim(bound.substr(relation.size()));
    if (!is_one_of(relation, {"=", "==", "!=", "<", "<=", ">", ">="}) || version.find_first_of("0123456789") != 0 ||
        version.find_first_of("<>=! ") != std::string::npos)
      return std::nullopt;
    if (relation == "=")
      relation = "==";
    range.bounds.push_back({std::string(relation), std::string(version)});
  }
  return range;
}

} // namespace buildprobe
