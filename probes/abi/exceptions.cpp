#include "exceptions.hpp"

#include <cstdio>

int main() {
  try {
    throw_in_library(7);
  } catch (const Trouble& trouble) {
    return trouble.code != 7;
  } catch (...) {
    std::fputs("the type Trouble has two identities: its catch clause was passed over\n", stderr);
  }
  return 1;
}
