#pragma once

#include "base/files.hpp"
#include "model/report.hpp"

// profile.toml: a report that is fit to commit and diff, and from which `explain` and `diff` work.
namespace buildprobe {

std::string resolved_profile_text(const Report& report);
/// Faults are InputErrors that name `file`.
Report parse_resolved_profile(std::string_view text, const std::string& file);
/// Takes the file, or an output folder that holds it. Faults are InputErrors.
Report read_resolved_profile(const fs::path& path);

} // namespace buildprobe
