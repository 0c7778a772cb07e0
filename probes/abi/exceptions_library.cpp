#define IN_LIBRARY
#include "exceptions.hpp"

void throw_in_library(int code) {
  const Trouble trouble = {code};
  throw Trouble(trouble);
}
