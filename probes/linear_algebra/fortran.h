/* Calls a Fortran library whose integers may have 32 or 64 bits. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* A library may rename its symbols. buildprobe defines these three where the one that it found does. */
#ifndef BLAS_SYMBOL_PREFIX
#define BLAS_SYMBOL_PREFIX
#endif
#ifndef BLAS_SYMBOL_SUFFIX
#define BLAS_SYMBOL_SUFFIX
#endif
#define PASTE_AS_WRITTEN(prefix, name, suffix) prefix##name##suffix
#define PASTE(prefix, name, suffix) PASTE_AS_WRITTEN(prefix, name, suffix)
#define C_NAME(name) PASTE(BLAS_SYMBOL_PREFIX, name, BLAS_SYMBOL_SUFFIX)
#ifdef NO_APPEND_FORTRAN
#define FORTRAN_NAME(name) C_NAME(name)
#else
#define FORTRAN_NAME(name) C_NAME(name##_)
#endif
#define TEXT_AS_WRITTEN(...) #__VA_ARGS__
#define TEXT(...) TEXT_AS_WRITTEN(__VA_ARGS__)

typedef union {
  int64_t wide;
  int32_t narrow[2];
} fortran_int;

void FORTRAN_NAME(dscal)(const fortran_int* count, const double* factor, double* x, const fortran_int* step);
void FORTRAN_NAME(dgemm)(const char* a_form, const char* b_form, const fortran_int* m, const fortran_int* n,
                         const fortran_int* k, const double* alpha, const double* a, const fortran_int* a_stride,
                         const double* b, const fortran_int* b_stride, const double* beta, double* c,
                         const fortran_int* c_stride, size_t a_form_length, size_t b_form_length);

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
  FORTRAN_NAME(dscal)(&count, &two, &x, &one);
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

/* On Linux, tells buildprobe which libraries the loader chose. */
static void list_loaded_files(void) {
  char line[4096];
  FILE* maps = fopen("/proc/self/maps", "r");
  while (maps && fgets(line, sizeof line, maps))
    if (strstr(line, " r-xp ") && strstr(line, ".so"))
      fprintf(stderr, "loaded: %s", strchr(line, '/'));
  if (maps)
    fclose(maps);
}
