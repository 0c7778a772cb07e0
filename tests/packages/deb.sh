#!/bin/bash -e
# The .deb installs with dpkg alone, works, and leaves nothing behind.
. "$(dirname "$0")/common.bash"

cp -a "$TOOLS_DIR/old-root" root
cp small.toml "$packages"/buildprobe_*_amd64.deb root/tmp
list_files() { find root -path root/tmp -prune -o -path root/var -prune -o -print | sort; }
list_files >before

exits 0 in_root sh -c 'dpkg -i /tmp/*.deb'
exits 0 in_root dpkg --verify buildprobe
equals "$stdout" ''
exits 0 in_root sh -c 'cd /tmp; HOME=/tmp buildprobe run --profile small.toml --require-verified -o out'
contains root/tmp/out/config.h 'USE_PLAIN 1'

exits 0 in_root dpkg -r buildprobe
exits 1 in_root dpkg -s buildprobe
list_files | diff before -

same "$(dpkg-deb -f "$packages"/buildprobe_*_arm64.deb Architecture)" arm64
