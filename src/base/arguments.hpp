#pragma once

#include "base/text.hpp"

namespace buildprobe {

/// The words after the program's name, in UTF-8, which on Windows `main`'s are not.
Words program_arguments(int count, char** words);

} // namespace buildprobe
