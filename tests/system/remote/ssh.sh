#!/bin/bash -e
# Programs run over ssh on one connection, and leave nothing there.
. "$(dirname "$0")/common.bash"
needs /usr/sbin/sshd ssh qemu-x86_64

start_sshd
exits 3 buildprobe check --json --cc gcc --runner "$ssh qemu-x86_64 -cpu Nehalem" hangs "${questions[@]}"
answered_as_on_nehalem
holds '.probes.hangs.cause == "timeout"'
same "$(grep -c 'Accepted publickey' sshd.log)" 1
same "$(ls -A there)" ''
