#!/bin/bash -e
# explain walks from an option to the compiler's words, and diff says what was lost.
. "$(dirname "$0")/common.bash"
quick

exits 0 buildprobe run --cc gcc --cflags -DFANCY -o before
exits 0 buildprobe run --cc gcc -o after

exits 0 buildprobe explain USE_MORE -o after
matches "$stdout" 'USE_MORE is off*USE_FANCY is off*buildprobe.toml:*fancy: does not build*$ *gcc*is not fancy*'
exits 0 buildprobe explain --json USE_MORE -o after
holds '(.probes | keys) == ["fancy"]'
exits 2 buildprobe explain USE_FANCI -o after
contains "$stderr" "did you mean 'USE_FANCY'"

exits 0 buildprobe diff before before/profile.toml
exits 1 buildprobe diff --json before after
holds '[.differences[] | select(.change == "lost") | .name] == ["USE_FANCY", "USE_MORE", "fancy"] and
       any(.differences[]; .name == "fancy" and (.because[0] | contains("is not fancy")))'
exits 1 buildprobe diff after before
matches "$stdout" 'toolchain*-DFANCY*gained*USE_FANCY: off -> on*'
exits 2 buildprobe diff before absent
