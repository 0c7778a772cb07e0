#include "fortran.h"

float FORTRAN_NAME(sdot)(const fortran_int*, const float*, const fortran_int*, const float*, const fortran_int*);
typedef double (*f2c_sdot)(const fortran_int*, const float*, const fortran_int*, const float*, const fortran_int*);

int main(void) {
  const fortran_int one = to_fortran(1), two = to_fortran(2);
  const float x[] = {1, 2}, y[] = {3, 4};
  void (*volatile untyped)(void) = (void (*)(void))FORTRAN_NAME(sdot);
  if (FORTRAN_NAME(sdot)(&two, x, &one, y, &one) == 11)
    return puts("float") < 0;
  if (((f2c_sdot)untyped)(&two, x, &one, y, &one) == 11)
    return puts("double") < 0;
  fputs("sdot is wrong both as a float and as a double\n", stderr);
  return 1;
}
