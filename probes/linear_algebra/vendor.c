#include "identity.h"

int main(int count, char** words) {
  find_blas(count > 0 ? words[0] : 0);
  return puts(blas_vendor()) < 0;
}
