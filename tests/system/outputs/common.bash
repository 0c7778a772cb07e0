# shellcheck shell=bash
# The output folder, held against the tools that read it. The CMake project writes what it saw to `seen` in its build
# folder.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

mkdir include
write buildprobe.toml <<'EOF'
format = 1
[option.HAVE_LATE]
when = "header:late.h"
[option.HAVE_STDIO]
when = "header:stdio.h and function:puts"
[backend.USE_WIDE]
needs = ["flag:-fwrapv"]
[variable.TEXT]
value = "a;b ${sourceDir} 'c'"
[variable.LATE_SIZE]
value_of = "sizeof:late@late.h"
[seed.CHECKED]
when = "header:stdio.h"
EOF
write main.c 'int main(void) { return 0; }'
write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.15)
project(p C)
option(HAVE_LATE "" ON)
include(CheckCSourceCompiles)
check_c_source_compiles("#error" CHECKED)
add_executable(main main.c)
file(WRITE ${CMAKE_BINARY_DIR}/seen "${HAVE_LATE} ${HAVE_STDIO} ${CHECKED} ${LATE_SIZE}|${TEXT}|${CMAKE_C_FLAGS}")
EOF

probe() { buildprobe run --cc gcc --cxx g++ --cflags -Iinclude -o out "$@"; }
