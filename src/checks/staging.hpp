#pragma once

#include "frontends/cmake/intercept/recipe.hpp"

// A check may read files that the configure writes just before it, which are not there when checks are prepared. So
// they are remembered with the check, and it is prepared against a copy. The answer is used only if the real files turn
// out to be the same.
namespace buildprobe::cmake {

/// Sets `Build::movable_folder`, if the build names the build folder and would give the same answer in another.
void mark_if_movable(Build& build, const Check& check, const Folders& folders);

/// What a movable build can read below its folder. Nothing if that is unknown, or too much to remember.
std::optional<GeneratedFiles> generated_files_of(Invoker& invoker, const Build& build);

/// Points a movable build at a copy of the files, which it makes below `stage`.
void move_to_stage(Build& build, const GeneratedFiles& files, const fs::path& stage);

} // namespace buildprobe::cmake
