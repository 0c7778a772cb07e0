#!/bin/bash -e
# CMake takes the preset, and refuses a build folder of an older one.
. "$(dirname "$0")/common.bash"

write CMakeUserPresets.json '{"version": 4, "include": ["out/CMakePresets.json"]}'
exits 0 probe --emit presets
exits 0 cmake --preset buildprobe
matches build/seen "OFF ON 1 |a;b \${sourceDir} 'c'|-I*"

write include/late.h 'typedef char late[3];'
exits 0 probe --emit presets
exits 1 cmake -B build
contains "$stderr" 'older preset'
exits 0 cmake --preset buildprobe
exits 0 cmake --build --preset buildprobe
matches build/seen 'ON ON 1 3|*'
