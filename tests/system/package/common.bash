# shellcheck shell=bash
# buildprobe as it is installed, outside its checkout.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

install_into() { exits 0 cmake --install "$BUILD_DIR" --prefix "$1"; }

# usage: write_adopting_project <CMAKE_CODE_THAT_FINDS_BUILDPROBE
# The program of the project in p/ prints USE_WIDE, USE_NEON, USE_ON_TOP and GIVEN_SIZE.
write_adopting_project() {
  write p/CMakeLists.txt 'cmake_minimum_required(VERSION 3.20)' 'project(p C)' "$(cat)"
  cat >>p/CMakeLists.txt <<'EOF'
buildprobe_run()
add_executable(main main.c)
target_link_libraries(main PRIVATE buildprobe::config)
if(USE_WIDE)
  target_link_libraries(main PRIVATE buildprobe::USE_WIDE)
endif()
EOF
  write p/buildprobe.toml <<'EOF'
format = 1
[backend.USE_WIDE]
needs = ["x86.avx2", "library:m@cos"]
dispatch = true
[backend.USE_NEON]
needs = ["arm.neon"]
[option.USE_ON_TOP]
needs = ["USE_WIDE"]
[variable.GIVEN_SIZE]
value_of = "sizeof:GIVEN"
EOF
  write p/main.c <<'EOF'
#include "config.h"
#include <math.h>
#include <stdio.h>
int main(int count, char **words) {
#if USE_WIDE && !defined __AVX2__
#error the target carries no flags
#endif
  printf("%d %d %d %d\n", USE_WIDE, USE_NEON, USE_ON_TOP, GIVEN_SIZE);
#if USE_WIDE
  return cos(count) > 1;
#endif
}
EOF
}
