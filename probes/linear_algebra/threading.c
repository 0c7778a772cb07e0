#include "identity.h"

#include <stdlib.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Whether other threads take a share of a product. Processor time shows that on a busy machine and on one core too,
   and still does once those threads have ended. */
static int shares_work(void) {
  enum { order = 320 };
  static double a[order * order], c[order * order];
  const fortran_int n = to_fortran(order);
  const double one = 1;
  double all = seconds_on(CLOCK_PROCESS_CPUTIME_ID), own = seconds_on(CLOCK_THREAD_CPUTIME_ID);
  FORTRAN_NAME(dgemm)("N", "N", &n, &n, &n, &one, a, &n, a, &n, &one, c, &n, 1, 1);
  all = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - all;
  own = seconds_on(CLOCK_THREAD_CPUTIME_ID) - own;
  return all - own > own / 20;
}

static const char* threading(void) {
  static const char* const of_openblas[] = {"serial", "pthreads", "openmp"};
  const char* vendor = blas_vendor();
  int (*get_parallel)(void) = (int (*)(void))blas_symbol(TEXT(C_NAME(openblas_get_parallel)));
  if (strstr("flexiblas libblastrampoline", vendor) || strstr(blas_file, "mkl_rt"))
    return "selectable";
  if (get_parallel && (unsigned)get_parallel() < 3)
    return of_openblas[get_parallel()];
  if (blas_mentions('G', "OMP_parallel") || blas_mentions('_', "kmpc_fork_call"))
    return "openmp";
  /* OpenBLAS starts no more threads than there are cores. */
  if (!strcmp(vendor, "openblas"))
    return blas_mentions('b', "las_thread_init") ? "pthreads" : "serial";
  if (!shares_work())
    return "serial";
  return dlsym(RTLD_DEFAULT, "omp_get_max_threads") && !strcmp(vendor, "mkl") ? "openmp" : "pthreads";
}

int main(int count, char** words) {
  setenv("BLIS_NUM_THREADS", "2", 1);
  setenv("OMP_NUM_THREADS", "2", 1);
  setenv("MKL_NUM_THREADS", "2", 1);
  setenv("MKL_DYNAMIC", "false", 1);
  find_blas(count > 0 ? words[0] : 0);
  return puts(threading()) < 0;
}
