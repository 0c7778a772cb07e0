#!/bin/bash -e
# The cache sees a Fortran module, INCLUDE file or header appear, change and be shadowed, and stores nothing that it
# cannot follow.
. "$(dirname "$0")/common.bash"
needs gfortran

write p.toml <<'EOF'
format = 1
[probe.size]
stage = "compile"
value_from = "data"
value_prefix = "size="
sources = ["src/size.F", "src/base.f90"]
EOF
write src/base.f90 'module base' 'integer, parameter :: b = 0' 'end module'
# usage: source_with LINE...
source_with() {
  write src/size.F '      module size' '      use base' "$@" \
    "      character(7) :: mark = 'size=' // achar(48 + b + n) // ';'" '      end module'
}
# usage: module_in FOLDER VALUE
module_in() {
  write outer.f90 'module outer' "integer, parameter :: n = $2" 'end module'
  gfortran -fsyntax-only -J "$1" outer.f90
}
ask=(--probes p.toml size)
mkdir first second
export FFLAGS='-Ifirst -Isecond'

# The name of the module is on no one line.
source_with '      use ou' '     &ter'
expect no "${ask[@]}"
module_in second 1
expect 1 "${ask[@]}"
module_in second 2
expect 2 "${ask[@]}"
module_in src 3
expect 3 "${ask[@]}"

source_with "      I N C L U D E 'a.inc'"
write second/a.inc "      include 'b.inc'"
write second/b.inc '      integer, parameter :: n = 4'
expect 4 "${ask[@]}"
write src/b.inc '      integer, parameter :: n = 5'
expect 5 "${ask[@]}"

source_with '#include "c.h"'
write first/c.h "      include 'b.inc'"
expect 5 "${ask[@]}"
write src/b.inc '      integer, parameter :: n = 6'
expect 6 "${ask[@]}"

# A source that did not change gets the new module of one that did.
replace src/base.f90 'b = 0' 'b = 1'
expect 7 "${ask[@]}"

source_with "#define NAME 'b.inc'" '      include NAME'
expect_uncached 7 'not followed' "${ask[@]}"
source_with "      READ_IN 'b.inc'"
FFLAGS=-DREAD_IN=include expect_uncached 7 'not followed' "${ask[@]}"
