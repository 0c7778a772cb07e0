#!/bin/bash -e
# Presets, includes and the exit status pass through.
. "$(dirname "$0")/common.bash"

write_small_project .
write inc/extra.h ''
write top.cmake "string(APPEND MARKS ' top')"
write before.cmake "string(APPEND MARKS ' before')"
write CMakePresets.json <<'EOF'
{"version": 3, "configurePresets": [{"name": "p", "binaryDir": "out",
  "environment": {"C_INCLUDE_PATH": "${sourceDir}/inc"},
  "cacheVariables": {"CMAKE_PROJECT_TOP_LEVEL_INCLUDES": "${sourceDir}/top.cmake"}}]}
EOF
exits 0 buildprobe cmake --json --verify -- --preset p -DCMAKE_PROJECT_INCLUDE_BEFORE=before.cmake
holds '.differences == [] and .answered == 1'
equals out/answers.txt "[1]'before''top'"

write bad/CMakeLists.txt 'project(bad C)' 'try_compile(R SOURCE_FROM_CONTENT a.c x C_STANDARD 1234)'
exits 1 buildprobe cmake -- -S bad -B bad/out
contains "$stderr" 1234

same "$(buildprobe cmake -- --version)" "$(cmake --version)"
