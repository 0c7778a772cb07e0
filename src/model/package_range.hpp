#pragma once

#include "base/text.hpp"

namespace buildprobe {

/// The subject of `package:NAME>=1.2,<2`.
struct PackageRange {
  struct Bound {
    std::string relation; ///< One of == != < <= > >=.
    std::string version;
  };
  std::string name;
  std::vector<Bound> bounds;

  bool holds(std::string_view version) const;
};

/// Nothing if it is malformed.
std::optional<PackageRange> parse_package_range(std::string_view text);

/// Whether a comparison such as `<=` holds between two things whose order is negative, zero or positive.
bool relation_holds(std::string_view relation, int order);

} // namespace buildprobe
