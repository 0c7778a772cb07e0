#!/bin/bash -e
# A flag that CCC_OVERRIDE_OPTIONS deletes is ignored, though another in its batch enables the same instruction set.
. "$(dirname "$0")/common.bash"
needs clang

export CC=clang
answers flag:-mavx yes flag:-mavx2 yes
CCC_OVERRIDE_OPTIONS='# x-mavx' answers flag:-mavx no:ignored-flag flag:-mavx2 yes
