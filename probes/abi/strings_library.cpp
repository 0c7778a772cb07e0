#define IN_LIBRARY
#include "strings.hpp"

void double_in_library(std::string& text) { text += std::string(text); }
