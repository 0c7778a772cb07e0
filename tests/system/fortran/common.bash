# shellcheck shell=bash
# A project in C and Fortran.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# Its program prints the bytes of an INTEGER, as Fortran and as config.h have them.
write_mixed_project() {
  write buildprobe.toml <<'EOF'
format = 1
[option.ADD_UNDERSCORE]
when = "value(fortran.mangling) == 'name_'"
[option.IS_GFORTRAN]
when = "compilers.fortran.id == 'gfortran' and compilers.fortran.version >= 8"
[backend.FORTRAN]
needs = ["fortran.runtime"]
[variable.INTEGER_SIZE]
value_of = "fortran.integer_size"
EOF
  write bytes.f90 'subroutine print_bytes' "print '(i0)', bit_size(0) / 8" 'flush (6)' 'end subroutine'
  write main.c <<'EOF'
#include "buildprobe-out/config.h"
#include <stdio.h>
#if ADD_UNDERSCORE
#define print_bytes print_bytes_
#endif
void print_bytes(void);
int main(void) {
  print_bytes();
  return printf("%d\n", INTEGER_SIZE) < 0;
}
EOF
  write CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(mixed C Fortran)' \
    'add_executable(mixed main.c bytes.f90)'
}
