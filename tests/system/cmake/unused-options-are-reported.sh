#!/bin/bash -e
# CMake warns of the same unused options, and a variable that hides an option still reaches the checks.
. "$(dirname "$0")/common.bash"

write_project 3.25 C <<'END'
set(source "int main(void) { return 0; } int a[__STDC_VERSION__ == 199901L ? 1 : -1];")
try_compile(FIRST SOURCE_FROM_VAR a.c source)
set(CMAKE_C_STANDARD 11)
try_compile(SECOND SOURCE_FROM_VAR a.c source LINK_LIBRARIES m)
note(FIRST SECOND)
END
replace CMakeLists.txt 'project(' $'set(CMAKE_C_STANDARD 99)\nproject('
options=(-DCMAKE_C_STANDARD=17)
for name in CMAKE_CXX_{FLAGS,FLAGS_DEBUG,COMPILER,STANDARD} CMAKE_C_LINK_FLAGS_DEBUG CMAKE_OSX_SYSROOT \
  CMAKE_CROSSCOMPILING_EMULATOR _lang_src session folder fields turn index policies; do
  options+=("-D$name=")
done
unused() { sed -n '/Manually-specified/,$s/^    //p' "$stderr"; }

exits 0 "$cmake_program" -G Ninja -B plain "${options[@]}"
contains "$stderr" CMAKE_CXX_FLAGS session
expected=$(unused)
configure_into ours "${options[@]}"
holds '.answered == 2'
same "$(unused)" "$expected"
equals ours/answers.txt 'FIRST=[TRUE] SECOND=[FALSE] '
