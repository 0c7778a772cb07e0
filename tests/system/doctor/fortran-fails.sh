#!/bin/bash -e
# A Fortran compiler that is absent, or that its flags break, is a finding.
. "$(dirname "$0")/common.bash"
needs gfortran

FCFLAGS='-O2 -fmade-up' exits 1 doctor --cc gcc
found broken-toolchain '.culprits == ["-fmade-up"] and .fix_tested' -fmade-up

FC=/absent/gfortran exits 3 doctor --cc ./lone-cc
holds '[.findings[].culprits] == [["FC=/absent/gfortran"]] and (.examined | index("a small project") != null)'
contains reproduced /absent/gfortran
