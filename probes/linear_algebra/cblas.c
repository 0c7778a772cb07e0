#include "fortran.h"

/* Passed in a register, an integer of the machine's width suits both integer sizes. */
float C_NAME(cblas_sdot)(intptr_t count, const float* x, intptr_t x_step, const float* y, intptr_t y_step);

int main(void) {
  const float x[] = {1, 2}, y[] = {3, 4};
  return C_NAME(cblas_sdot)(2, x, 1, y, 1) != 11;
}
