#!/bin/bash -e
# A run asks only what it needs, and leaves unchanged and foreign files alone.
. "$(dirname "$0")/../prelude.bash"
quick

write buildprobe.toml <<'EOF'
format = 1
[option.USE_IO]
when = 'header:stdio.h and threads'
[option.USE_X]
when = 'header:absent.h'
EOF
stamps() { stat -c '%n %i %y' out/*; }

exits 0 buildprobe run --json --cc gcc -o out
holds '.probes | keys == ["header:absent.h", "header:stdio.h", "threads"]'
stamps >before
same "$(wc -l <before)" 5

exits 0 buildprobe run --cc gcc -o out
stamps | diff before -

exits 1 buildprobe run --cc gcc -o out --set USE_X=on
same "$(stamps | grep -v probes.log)" "$(grep -v probes.log before)"

write theirs/config.h '#define MINE 1'
exits 3 buildprobe run --cc gcc -o theirs
equals theirs/config.h $'#define MINE 1\n'
absent theirs/cache.cmake
