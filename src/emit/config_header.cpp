#include "base/quote.hpp"
#include "emit/outputs.hpp"
#include "emit/settings.hpp"
#include "emit/writers.hpp"

#include <algorithm>

namespace buildprobe {
namespace {

std::string definitions(const Report& report) {
  std::string lines;
  for (const BuildSetting& setting : profile_settings(report)) {
    if (setting.is_seed || setting.type == BuildSetting::Type::list)
      continue;
    if (!setting.value)
      lines += "/* " + setting.name + " has no value. */\n";
    else if (setting.type == BuildSetting::Type::text)
      lines += "#define " + setting.name + " " + quote_c(*setting.value) + "\n";
    else
      lines += "#define " + setting.name + " " + *setting.value + "\n";
  }
  return lines;
}

/// The driver defines a macro named after each `-arch`. But arm64e also gets that of arm64, so longer names go first.
std::string definitions_by_slice(std::vector<Report> slices) {
  std::stable_sort(slices.begin(), slices.end(),
                   [](const Report& left, const Report& right) { return left.slice.size() > right.slice.size(); });
  std::string lines;
  for (const Report& slice : slices) {
    const std::string name = slice.slice.starts_with("armv") ? "arm" : slice.slice;
    lines += (lines.empty() ? "#if defined(__" : "#elif defined(__") + name + "__)\n" + definitions(slice);
  }
  return lines + "#else\n#error buildprobe did not probe this architecture\n#endif\n";
}

} // namespace

// It needs no include guard, and one would hide a second project's config.h.
std::string config_header_text(const Report& report) {
  return "/* " + std::string(generated_mark) + ". `buildprobe explain NAME` gives the reasons. */\n" +
         (report.slices.empty() ? definitions(report) : definitions_by_slice(report.slices));
}

} // namespace buildprobe
