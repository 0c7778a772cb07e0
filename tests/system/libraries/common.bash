# shellcheck shell=bash
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

export CC=gcc
SYSTEM=/usr/lib/$(gcc -print-multiarch)
export SYSTEM

# usage: small_blas FILE INTEGER SUFFIX [FLAG...]
# Builds a shared library with as much of a BLAS as `blas` calls. Under -fopenmp it has a parallel region.
small_blas() {
  write small_blas.c <<EOF
void dscal$3($2 *n, double *a, double *x, $2 *step) {
#pragma omp parallel for
  for (long i = 0; i < *n; i++) x[i * *step] *= *a;
}
void dgemm$3(char *f, char *g, $2 *m, $2 *n, $2 *k, double *alpha, double *a, $2 *s, double *b, $2 *t, double *beta, double *c) {
  for (long i = 0; i < *m * *n * *k; i++) c[i / *k] += a[i / *k % *m + i % *k * *s] * b[i % *k + i / *k / *m * *t];
}
EOF
  gcc -shared -fPIC small_blas.c -o "$1" "${@:4}"
}
