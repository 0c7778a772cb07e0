#!/bin/bash -e
# Where the BLAS that the user names cannot be used, a finding says why.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-gcc "$SYSTEM/libopenblas.so"

refused() {
  holds '.probes.blas.builds == "no" and [.findings[].code] == ["named-library-unusable"]'
  jq -r '.findings[0].message' "$stdout" >message
  contains message "$@"
}
write part.c 'void dgemm_64_(void) {}'
write other.c 'void cblas_dgemm(void) {}'
gcc -shared -fPIC part.c -o libpart.so
gcc -shared -fPIC other.c -o libother.so
small_blas libquill.so int _
export LDFLAGS="-L. -Wl,-rpath,$PWD"

LIBS=-lpart exits 1 buildprobe check --json blas
refused libpart.so dscal_64_
BLAS_LIBS=-lother exits 1 buildprobe check --json blas
refused BLAS_LIBS=-lother 'only cblas_dgemm'
BLA_VENDOR=FlexiBLAS exits 1 buildprobe check --json blas
refused BLA_VENDOR=FlexiBLAS flexiblas
BLA_VENDOR=OpenBLAS LDFLAGS="$LDFLAGS -Wl,--no-as-needed -lquill" exits 1 buildprobe check --json blas
refused libquill.so

LIBS=-lother exits 0 buildprobe check --json blas
holds '.probes.blas.libraries == ["openblas"] and [.findings[].code] == ["library-passed-over"]'

BLAS_LIBS='-Lmisspelt -lopenblas' exits 0 buildprobe check --json blas
holds '[.findings[].code] == ["library-passed-over"] and (.findings[0].message | contains("misspelt"))'
mkdir arm
aarch64-linux-gnu-gcc -shared other.c -o arm/libopenblas.so
LDFLAGS=-Larm exits 0 buildprobe check --json blas
holds '[.findings[].code] == ["library-passed-over"] and (.findings[0].message | contains("/arm"))'

write toolchain.cmake 'set(BLAS_LIBRARIES quill m)'
exits 0 buildprobe check --json --toolchain toolchain.cmake blas
holds '.probes.blas.libraries == ["quill", "m"] and .findings == []'

BLAS_LIBS="-lquill 'open" exits 2 buildprobe check blas
contains "$stderr" BLAS_LIBS
