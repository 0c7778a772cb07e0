#pragma once

#include "format/document.hpp"

namespace buildprobe {

/// Lays the file's options, backends, variables and settings over `profile`. A table replaces the whole of an earlier
/// one of its name. `extends` is left to the caller, and the names in conditions to `resolve`.
void add_to_profile(const Document& document, Profile& profile);

} // namespace buildprobe
