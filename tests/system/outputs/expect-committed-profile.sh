#!/bin/bash -e
# run fails when a committed profile has something that is now lost.
. "$(dirname "$0")/common.bash"
quick

exits 0 probe
cp out/profile.toml without.toml
touch include/late.h
exits 0 probe --expect without.toml
cp out/profile.toml with.toml
cp out/config.h before.h

rm include/late.h
exits 1 probe --expect with.toml
contains "$stderr" 'HAVE_LATE was lost' late.h
diff before.h out/config.h

exits 2 probe --expect buildprobe.toml
