#!/bin/bash -e
# doctor reduces flags to those that fail together, and names the stage.
. "$(dirname "$0")/common.bash"
needs clang-14

# usage: blames STAGE SORTED_CULPRITS ARGUMENT...
blames() {
  exits 1 doctor "${@:3}"
  holds "[.findings[] | select(.severity == \"error\")] | length == 1 and
         (.[0] | .fix_tested and (.culprits | sort) == $2 and (.message | contains(\"stage: $1\")))"
}

blames driver '["-L/usr/lib", "-Werror"]' --cc clang-14 --cflags '-O2 -Werror -g -L/usr/lib -Wall'
blames compiler '["-include", "absent.h"]' --cc gcc --cflags '-O2 -include absent.h'
blames assembler '["-Wa,--absent"]' --cc gcc --cflags '-O2 -Wa,--absent'
blames linker '["-Wl,--absent"]' --cc gcc --ldflags '-lm -Wl,--absent'
blames loader '["-Wl,--dynamic-linker=/absent"]' --cc gcc --ldflags '-lm -Wl,--dynamic-linker=/absent'
contains reproduced './probe'

exits 1 doctor --cc clang-14 --cflags '-O2 -Wno-error=restrict'
found stray-flag '.culprits == ["-Wno-error=restrict"]' 'unknown warning option'
