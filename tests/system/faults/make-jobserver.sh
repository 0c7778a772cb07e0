#!/bin/bash -e
# make's jobserver bounds the compiles, and gets its tokens back.
. "$(dirname "$0")/common.bash"
needs make

export RUNNING=$PWD/running
mkdir running
write cc <<'EOF'
#!/bin/sh
: >"$RUNNING/$$"; ls "$RUNNING" | wc -l >>"$RUNNING.counts"; sleep 0.05
gcc "$@"; status=$?
rm "$RUNNING/$$"; exit $status
EOF
write ask <<'EOF'
#!/bin/sh
exec buildprobe check --no-cache -j 8 --cc "$PWD/cc" \
  header:stdio.h header:math.h header:time.h header:errno.h function:puts sizeof:int flag:-O2 library:m
EOF
write Makefile joined: $'\t+./ask' excluded: $'\t./ask'
most_at_once() {
  sort -n running.counts | tail -1
  rm running.counts
}

exits 0 make -j2 joined
same "$(most_at_once)" 2
lacks "$stderr" jobserver

exits 0 make -j2 excluded
test "$(most_at_once)" -gt 2

mkfifo tokens
exec 7<>tokens
printf ab >&7
MAKEFLAGS="-j3 --jobserver-auth=fifo:$PWD/tokens" exits 0 ./ask
same "$(most_at_once)" 3
read -r -t 1 -n 3 returned <&7 || :
[[ $returned == ab ]] || same "$returned" ba
