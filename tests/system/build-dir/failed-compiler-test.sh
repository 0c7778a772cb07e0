#!/bin/bash -e
# A configure that failed on its compiler is traced to the flag.
. "$(dirname "$0")/common.bash"

write_checking_project </dev/null
CC=gcc CFLAGS='-O2 -fabsent' configure 1 cmake
examine_build_folder
holds '.findings[0] | .severity == "error" and .culprits == ["-fabsent"]'
