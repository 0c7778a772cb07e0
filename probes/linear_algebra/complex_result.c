#include "fortran.h"

void FORTRAN_NAME(cdotu)(fortran_int* result_or_count, const void*, const void*, const void*, const void*, const void*);

/* Both conventions see no elements here: a count of -1, or of 0 after a hidden result. Only the second writes to it. */
int main(void) {
  const fortran_int zero = to_fortran(0);
  fortran_int first;
  first.wide = -1;
  FORTRAN_NAME(cdotu)(&first, &zero, &zero, &zero, &zero, &zero);
  puts(first.wide == -1 ? "value" : "argument");
  return 0;
}
