/* Calls a Fortran library whose integers may have 32 or 64 bits. */
#include <stdint.h>
#include <stdio.h>

typedef union {
  int64_t wide;
  int32_t narrow[2];
} fortran_int;

void dscal_(const fortran_int* count, const double* factor, double* x, const fortran_int* step);

/* Passes a count that is 1 in one width and at most 0 in the other, and sees whether anything was scaled. */
static int has_wide_integers(void) {
  const double two = 2;
  double x = 1;
  fortran_int one, count;
  one.wide = 1;
  count = one;
  const int little_endian = one.narrow[0] == 1;
  if (little_endian)
    count.narrow[1] = -1;
  dscal_(&count, &two, &x, &one);
  return little_endian ? x == 1 : x == 2;
}

static fortran_int to_fortran(int value) {
  fortran_int integer = {0};
  if (has_wide_integers())
    integer.wide = value;
  else
    integer.narrow[0] = value;
  return integer;
}
