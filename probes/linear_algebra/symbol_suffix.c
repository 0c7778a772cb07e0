#include "fortran.h"

int main(void) {
  const char* suffix = "" TEXT(BLAS_SYMBOL_SUFFIX);
  return puts(*suffix ? suffix : "none") < 0;
}
