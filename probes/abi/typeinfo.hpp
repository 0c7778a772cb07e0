#ifndef BUILDPROBE_ABI_TYPEINFO_HPP
#define BUILDPROBE_ABI_TYPEINFO_HPP

#include "boundary.hpp"

#include <typeinfo>

struct Item {};

BOUNDARY const std::type_info& item_type_in_library();

#endif
