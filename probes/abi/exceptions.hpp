#ifndef BUILDPROBE_ABI_EXCEPTIONS_HPP
#define BUILDPROBE_ABI_EXCEPTIONS_HPP

#include "boundary.hpp"

struct Trouble {
  int code;
};

BOUNDARY void throw_in_library(int code);

#endif
