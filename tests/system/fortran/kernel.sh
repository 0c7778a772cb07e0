#!/bin/bash -e
# A Fortran kernel of several files, forms and modules is checked from C, and flags that break it are named.
. "$(dirname "$0")/../prelude.bash"
needs gfortran

write p.toml <<'EOF'
format = 1
[probe.dot]
stage = "run"
standard = 11
needs = ["fflag:-fimplicit-none"]
symbols = ["quill_dot", "product_of"]
sources = ["products_body.f90", "dot.F90", "add.f", "products.f90", { path = "check.c", plain = true }]
definitions = ["FIRST=1"]
[probe.comments]
stage = "compile"
sources = ["low.f", "high.f90"]
[probe.unlisted]
stage = "compile"
needs = ["fortran"]
sources = ["products_body.f90"]
[probe.faulty]
stage = "compile"
sources = ["faulty.f90"]
EOF
write dot.F90 <<'EOF'
function quill_dot(n, x, y) bind(c)
  use iso_c_binding
  use products
  integer(c_int), value :: n
  real(c_float) :: quill_dot, x(n), y(n)
  integer :: i
  quill_dot = 0
  do i = FIRST, n
    call add(quill_dot, product_of(x(i), y(i)))
  end do
end function
EOF
write products.f90 <<'EOF'
module products
  interface
    real(4) module function product_of(a, b)
      real(4), intent(in) :: a, b
    end function
  end interface
end module
EOF
write products_body.f90 'submodule (products) body' 'contains' 'module procedure product_of' 'product_of = a * b' \
  'end procedure' 'end submodule'
write add.f 'C     Fixed form.' '      SUBROUTINE ADD(S,' '     $ T)' '      REAL S, T' '      S = S + T' '      END'
write check.c <<'EOF'
#include <buildprobe/tester.h>
float quill_dot(int n, const float *x, const float *y);
int main(void) {
  const float x[] = {1, 2, 3}, y[] = {4, 5, 6};
  return quill_dot(3, x, y) != 32;
}
EOF
write low.f '* Use high instead.' '      module low ! old; use high' '      end'
write high.f90 'module high; use low' 'end'
write faulty.f90 'subroutine faulty' 'x = 1 +' 'end'

mkdir modules
FFLAGS=-Jmodules exits 1 buildprobe check --json --probes p.toml dot comments unlisted faulty
holds '.probes.comments.builds == "yes"'
holds '.probes.dot | .runs == "yes" and .flags == ["-fimplicit-none"] and .libraries[0] == "gfortran"'
holds '.probes.unlisted.cause == "missing-header" and (.findings[0] | .code == "broken-payload" and (.fix | contains("module")))'
holds '.probes.faulty | .cause == "compiler-rejects" and (.reason | contains("faulty.f90:2:"))'
same "$(ls modules)" ''

FFLAGS='-O1 -fdefault-real-8' exits 1 buildprobe check --json --probes p.toml dot
holds '.probes.dot.runs == "wrong" and .findings[0].culprits == ["-fdefault-real-8"]'
