#include "typeinfo.hpp"

#include <cstdio>

int main() {
  if (item_type_in_library() == typeid(Item))
    return 0;
  std::fputs("the type Item has two identities: typeid differs between the library and the program\n", stderr);
  return 1;
}
