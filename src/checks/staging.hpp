#pragma once

#include "checks/check.hpp"

// A check may read files that the configure writes just before it, which are not there when checks are prepared. So
// they are remembered with the check, and it is prepared against a copy. The answer is used only if the real files turn
// out to be the same.
namespace buildprobe {

/// The content of files in the build folder, by their path within it.
using GeneratedFiles = std::map<std::string, std::string>;
/// Whether the path stays within the folder that it starts at.
bool is_generated_name(std::string_view name);

/// Sets `Check::movable_folder`, if the check names this build folder and would give the same answer in another. The
/// folder must hold only what the configure writes.
void mark_if_movable(Check& check, const std::string& build_folder);

/// What a movable check can read below its folder. Nothing if that is unknown, or too much to remember.
std::optional<GeneratedFiles> generated_files_of(Invoker& invoker, const Check& check);

/// Points a movable check at a copy of the files, which it makes below `stage`.
void move_to_stage(Check& check, const GeneratedFiles& files, const fs::path& stage);

} // namespace buildprobe
