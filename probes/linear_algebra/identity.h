/* Looks into the file that has dgemm: a shared library, or the program itself. Another BLAS may be in the process too,
   so no symbol is looked up anywhere else. A library often hides all but the standard symbols, and a program has only
   the parts of a static one that it calls; but its messages and the names of its variables are always there. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "fortran.h"

#include <dlfcn.h>

static const char* blas_file;
static void* blas_handle;

static void find_blas(const char* program) {
  Dl_info blas, own;
  void* address = dlsym(RTLD_DEFAULT, TEXT(FORTRAN_NAME(dgemm)));
  /* Draws dgemm out of a static library. Taking its address could make the loader point to a stub in the program. */
  if (!program)
    FORTRAN_NAME(dgemm)(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
  blas_file = program;
  if (address && dladdr(address, &blas) && dladdr(&blas_file, &own) && blas.dli_fbase != own.dli_fbase) {
    blas_file = blas.dli_fname;
    blas_handle = dlopen(blas_file, RTLD_LAZY);
  }
}

/* In the library or one that it needs. */
static void* blas_symbol(const char* name) { return blas_handle ? dlsym(blas_handle, name) : 0; }

/* The word comes in two parts, so that the program does not find its own copy. */
static int blas_mentions(char first, const char* rest) {
  FILE* file = fopen(blas_file, "rb");
  const char* wanted = 0;
  int letter = 0;
  while (file && !(wanted && !*wanted) && (letter = getc(file)) != EOF) {
    if (wanted && letter == *wanted)
      wanted++;
    else
      wanted = letter == first ? rest : 0;
  }
  if (file)
    fclose(file);
  return wanted && !*wanted;
}

/* Those that hand over to another library come first, since they know the names of the others. */
static const char* blas_vendor(void) {
  if (blas_symbol("flexiblas_get_version"))
    return "flexiblas";
  if (blas_symbol("lbt_get_config"))
    return "libblastrampoline";
  if (strstr(blas_file, "Accelerate.framework"))
    return "accelerate";
  if (blas_symbol(TEXT(C_NAME(openblas_get_config))) || blas_mentions('O', "PENBLAS_VERBOSE"))
    return "openblas";
  if (blas_symbol("bli_info_get_version_str") || blas_mentions('l', "ibblis:"))
    return "blis";
  if (blas_symbol("MKL_Get_Version_String") || blas_mentions('M', "KL_VERBOSE"))
    return "mkl";
  if (blas_symbol("armplversion"))
    return "armpl";
  return blas_symbol("ATL_dgemm") ? "atlas" : "generic";
}
