#include "strings.hpp"

#include <cstdio>

// The string starts inside its object and ends on the heap, so the library frees and allocates for the program.
int main() {
  std::string text;
  for (text = "aa"; text.size() < 256;)
    double_in_library(text);
  if (text == std::string(256, 'a'))
    return 0;
  std::fputs("a string was damaged on its way through the library\n", stderr);
  return 1;
}
