#include "fortran.h"

int main(void) {
  const fortran_int two = to_fortran(2);
  const double a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8}, one = 1, zero = 0;
  double c[4] = {0};
  FORTRAN_NAME(dgemm)("N", "N", &two, &two, &two, &one, a, &two, b, &two, &zero, c, &two, 1, 1);
  if (c[0] != 23 || c[1] != 34 || c[2] != 31 || c[3] != 46) {
    fprintf(stderr, "dgemm gives %g %g %g %g, not 23 34 31 46\n", c[0], c[1], c[2], c[3]);
    return 1;
  }
  list_loaded_files();
  puts(has_wide_integers() ? "ilp64" : "lp64");
  return 0;
}
