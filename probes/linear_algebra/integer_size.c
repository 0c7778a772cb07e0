#include "fortran.h"

int blas_integer_size(void) { return has_wide_integers() ? 8 : 4; }
