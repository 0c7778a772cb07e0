#!/bin/bash -e
# Compiles go through distcc and ccache.
. "$(dirname "$0")/../prelude.bash"
needs distccd ccache

mkdir distcc
port=$((20000 + $$ % 10000))
# Started by root, distccd becomes another user, who cannot enter the test's own temporary folder.
TMPDIR=/tmp distccd --no-detach --daemon --listen 127.0.0.1 --allow 127.0.0.1 --port $port --enable-tcp-insecure \
  --log-stderr --log-level info 2>served &
for _ in {1..100}; do
  if (: </dev/tcp/127.0.0.1/$port) 2>/dev/null; then break; fi
  sleep 0.1
done

DISTCC_DIR=$PWD/distcc DISTCC_HOSTS=127.0.0.1:$port DISTCC_FALLBACK=0 CC='distcc gcc' \
  exits 1 buildprobe check --json function:fork function:absent symbol:absent@stdio.h sizeof:int x86.sse4_2
holds '[.probes[].builds] == ["no", "yes", "yes", "no", "yes"] and .findings == []'
contains served COMPILE_OK

for _ in 1 2; do
  CC='ccache gcc' exits 0 buildprobe check --no-cache sizeof:int
done
exits 0 ccache --print-stats
grep -q '^preprocessed_cache_hit.[1-9]' "$stdout"
