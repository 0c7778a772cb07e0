#!/bin/bash -e
# The cache is private, bounded, repairable and optional.
. "$(dirname "$0")/../prelude.bash"
quick

ask() {
  exits 0 buildprobe check --json --cc gcc sizeof:short "$@"
  holds '.probes[].value == 2'
}

BUILDPROBE_CACHE_DIR=$PWD/c ask
same "$(find c -perm /077)" ''
exits 0 buildprobe cache --json --cache-dir c
holds '.entries > 0 and .misses > 0 and .hits == 0 and .folder != null'

# A damaged entry would give the size 3.
grep -rq buildprobe:0:0000000002 c
sed -i 's/buildprobe:0:0000000002/buildprobe:0:0000000003/' c/*/*
ask --cache-dir c

exits 0 buildprobe cache --json --cache-dir c
holds '.bytes > 8192'
BUILDPROBE_CACHE_SIZE=8K ask --cache-dir c
exits 0 buildprobe cache --json --cache-dir c
holds '.bytes | 0 <= . and . <= 8192'

touch c/mine
exits 0 buildprobe cache clear --json --cache-dir c
holds '.entries == 0'
test -e c/mine

touch file
ask --cache-dir file/c

chmod 777 c/entries-*
exits 0 buildprobe cache --json --cache-dir c
holds '.folder == null'
