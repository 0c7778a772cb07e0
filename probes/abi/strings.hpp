#ifndef BUILDPROBE_ABI_STRINGS_HPP
#define BUILDPROBE_ABI_STRINGS_HPP

#include "boundary.hpp"

#include <string>

BOUNDARY void double_in_library(std::string& text);

#endif
