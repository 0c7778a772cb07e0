#!/bin/bash -e
# A build that ignores -C gets the cache file through env.sh.
. "$(dirname "$0")/common.bash"

write wrapped.toml 'format = 1' 'extends = ["buildprobe.toml"]' 'env_loads_cache = true'
exits 0 probe --profile wrapped.toml
load out/env.sh
same "$HAVE_LATE $HAVE_STDIO $USE_WIDE_FLAGS" '0 1 -fwrapv'

exits 0 cmake -B b
exits 0 cmake --build b
matches b/seen 'OFF ON 1 |*'
