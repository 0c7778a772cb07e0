#define IN_LIBRARY
#include "typeinfo.hpp"

const std::type_info& item_type_in_library() { return typeid(Item); }
