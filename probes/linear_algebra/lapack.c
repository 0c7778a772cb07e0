#include "fortran.h"

void FORTRAN_NAME(dgesv)(const fortran_int* order, const fortran_int* columns, double* a, const fortran_int* a_stride,
                         fortran_int* pivots, double* b, const fortran_int* b_stride, fortran_int* status);

int main(void) {
  const fortran_int one = to_fortran(1), two = to_fortran(2);
  double a[] = {2, 4, 1, 4}, b[] = {4, 12};
  fortran_int pivots[2], status;
  status.wide = -1;
  FORTRAN_NAME(dgesv)(&two, &one, a, &two, pivots, b, &two, &status);
  /* LAPACK has written to as much of the status as it takes an integer to be. */
  if ((status.narrow[1] != -1) != has_wide_integers()) {
    fputs("LAPACK and the BLAS differ in the size of their integers\n", stderr);
    return 1;
  }
  if (status.narrow[0] == 0 && b[0] == 1 && b[1] == 2) {
    list_loaded_files();
    return 0;
  }
  fprintf(stderr, "dgesv gives %g %g, not 1 2\n", b[0], b[1]);
  return 1;
}
