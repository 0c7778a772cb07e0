#!/bin/bash -e
# The verdict names what was tried, and what was not and why.
. "$(dirname "$0")/common.bash"
needs aarch64-linux-gnu-gcc

exits 0 buildprobe doctor --cc ./lone-cc --ldflags -static
matches "$stdout" '*nothing is wrong.*examined: *the standard headers*its static library*not examined (FC is not set): Fortran.*'
contains "$stdout" 'not examined (the flags have -static): its shared library' 'was found): C++.'

exits 0 doctor --cc aarch64-linux-gnu-gcc
holds '(.examined | index("its shared library") != null and index("the loader") == null) and
       any(.not_examined[]; .subject == "the loader" and (.reason | contains("--runner")))'

exits 3 doctor --cc /absent/cc
holds '.findings[0].culprits == ["CC=/absent/cc"] and .not_examined != []'
