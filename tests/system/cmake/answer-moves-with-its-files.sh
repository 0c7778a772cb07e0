#!/bin/bash -e
# An answer moves to another build folder only with the files that it rests on.
. "$(dirname "$0")/../prelude.bash"

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(moving C)
set(folder ${CMAKE_BINARY_DIR}/CMakeFiles/CMakeTmp)
file(WRITE ${folder}/named.h "#if ${FAIL}\n#error\n#endif\n")
file(WRITE ${folder}/a.c "#define NAME \"named.h\"\n#include NAME\nint main(void) { return 0; }")
try_compile(BUILT ${CMAKE_BINARY_DIR} ${folder}/a.c OUTPUT_VARIABLE text)
string(FIND "${text}" ${folder} position)
file(WRITE ${CMAKE_BINARY_DIR}/answers.txt "${BUILT} ${position}")
EOF

exits 0 buildprobe cmake --json -- -B one -DFAIL=0
holds '.from_cache == 0'

exits 0 buildprobe cmake --json -- -B two -DFAIL=0
holds '.from_cache == 1'
diff one/answers.txt two/answers.txt
matches two/answers.txt 'TRUE*'

exits 0 buildprobe cmake --json -- -B six -DFAIL=1
holds '.from_cache == 0'
matches six/answers.txt 'FALSE*'
