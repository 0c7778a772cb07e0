#!/bin/bash -e
# No secret from the environment reaches an output or the cache.
. "$(dirname "$0")/../prelude.bash"

write buildprobe.toml 'format = 1' '[option.USE_IO]' 'when = "header:stdio.h and threads and not header:absent.h"'
write CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(p C)' 'include(CheckIncludeFile)' \
  'check_include_file(stdio.h HAVE_IO)'
export CC=gcc CXX=g++
for name in GITHUB_TOKEN AWS_SECRET_ACCESS_KEY CCACHE_REMOTE_STORAGE SCCACHE_REDIS_PASSWORD CMAKE_TOKEN GCC_TOKEN \
  CONDA_TOKEN https_proxy; do
  export "$name=hunter2-$name"
done
keeps_quiet() {
  exits 0 buildprobe "$@"
  lacks "$stdout" hunter2
  lacks "$stderr" hunter2
}

keeps_quiet run --emit presets,meson,autoconf,powershell,html
keeps_quiet run --json
keeps_quiet explain USE_IO
keeps_quiet bundle
keeps_quiet cmake -- -S . -B b

grep -rq stdio.h buildprobe-out
test -n "$(ls "$BUILDPROBE_CACHE_DIR")"
exits 1 grep -rl hunter2 . "$BUILDPROBE_CACHE_DIR"
