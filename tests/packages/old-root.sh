#!/bin/bash -e
# The static executable does its main job on Debian 11, whose C library is older than the one that it was built with.
. "$(dirname "$0")/common.bash"

cp -a "$TOOLS_DIR/old-root" root
exits 0 in_root getconf GNU_LIBC_VERSION
prints 'glibc 2.31'
default_profile_runs_in_root
