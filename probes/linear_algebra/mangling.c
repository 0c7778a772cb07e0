#include "fortran.h"

int main(void) { return puts(TEXT(FORTRAN_NAME(name))) < 0; }
