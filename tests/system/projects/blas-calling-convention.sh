#!/bin/bash -e
# The calling convention of a BLAS is measured.
. "$(dirname "$0")/../prelude.bash"
needs /usr/include/uv.h

exits 0 buildprobe check --json --cc gcc 'blas*' cblas lapack sockets libuv
holds '[.probes["blas", "blas.float_result", "blas.complex_result"].value] == ["lp64", "float", "value"]'
holds '[.probes["cblas", "lapack", "libuv"].runs, .probes.sockets.builds] == ["yes", "yes", "yes", "yes"]'

write f2c.c <<'EOF'
void dscal_(long *n, double *a, double *x, long *step) { for (long i = 0; i < *n; i++) x[i * *step] *= *a; }
double sdot_(long *n, float *x, long *s, float *y, long *t) { double r = 0; for (long i = 0; i < *n; i++) r += x[i] * y[i]; return r; }
void cdotu_(float *result) { result[0] = result[1] = 0; }
void dgemm_(char *f, char *g, long *m, long *n, long *k, double *alpha, double *a, long *s, double *b, long *t, double *beta, double *c) {
  for (long i = 0; i < *m * *n * *k; i++) c[i / *k] += a[i / *k % *m + i % *k * *s] * b[i % *k + i / *k / *m * *t];
}
EOF
gcc -c f2c.c
ar rc libmkl_rt.a f2c.o
exits 0 buildprobe check --json --cc gcc --ldflags -L. 'blas*'
holds '[.probes["blas", "blas.float_result", "blas.complex_result"].value] == ["ilp64", "double", "argument"]'
