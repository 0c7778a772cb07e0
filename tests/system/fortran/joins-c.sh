#!/bin/bash -e
# The runtime libraries really link, also static ones, and a second OpenMP runtime is noticed.
. "$(dirname "$0")/../prelude.bash"
needs gfortran clang-14

write work.f90 'subroutine work() bind(c)' "print '(i0)', 42" 'end subroutine'
write main.c 'void work(void);' 'int main(void) { work(); return 0; }'
gfortran -c work.f90
exits 1 clang-14 main.c work.o
for flags in -O2 -static-libgfortran; do
  exits 0 buildprobe check --json --cc clang-14 --fflags "$flags" fortran.runtime
  read -r -a libraries < <(jq -r '.probes["fortran.runtime"].value' "$stdout")
  clang-14 main.c work.o "${libraries[@]}"
  same "$(./a.out)" 42
done
readelf -d a.out >needed
lacks needed libgfortran

exits 0 buildprobe check --json --cc gcc --fflags -fdefault-integer-8 fortran.iso_c_binding fortran.openmp.shared
holds 'all(.probes[]; .runs == "yes") and .findings == []'

exits 1 buildprobe check --json --cc clang-14 --fc gfortran fortran.openmp fortran.openmp.shared
holds '[.probes["fortran.openmp", "fortran.openmp.shared"].runs] == ["yes", "wrong"]'
holds '[.findings[].code] == ["two-openmp-runtimes"]'

# -fpack-derived lays a structure out otherwise than C does.
exits 1 buildprobe check --json --cc gcc --fflags '-O1 -fpack-derived' fortran.iso_c_binding
holds '.findings[0].culprits == ["-fpack-derived"]'

exits 1 buildprobe check --json --cc gcc --fflags '-O1 -std=f95' fortran.iso_c_binding
holds '.probes[].cause == "user-flags" and .findings[0].culprits == ["-std=f95"]'
strict='-Wall -Wextra -Wconversion -pedantic -Werror'
exits 0 buildprobe check --cc gcc --cflags "-std=c89 $strict" --fflags "-std=f2003 $strict" fortran.iso_c_binding

# No configure takes these two warnings for a failure, and distributions draw them.
exits 0 buildprobe check --json --cc gcc --fflags '-Werror=format-security -Iabsent' fortran
holds '[.findings[] | [.code, .severity]] == [["stray-flag", "note"], ["stray-flag", "note"]]'
