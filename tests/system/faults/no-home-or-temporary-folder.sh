#!/bin/bash -e
# No home folder and no temporary folder are needed.
. "$(dirname "$0")/common.bash"
quick

exits 0 buildprobe run -o out
mv out want

exits 0 env -i PATH="$PATH" CC=gcc CXX=g++ buildprobe run -o out
same_inputs want out

rm -r out
exits 0 env -u BUILDPROBE_CACHE_DIR -u XDG_CACHE_HOME HOME="$PWD/absent" TMPDIR="$PWD/absent" buildprobe run -o out
same_inputs want out
absent absent
