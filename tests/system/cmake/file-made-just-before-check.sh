#!/bin/bash -e
# What a configure makes just before a check is seen, also when the check is remembered.
. "$(dirname "$0")/../prelude.bash"
needs clang-14

write CMakeLists.txt <<'EOF'
cmake_minimum_required(VERSION 3.20)
project(late C)
set(made ${CMAKE_SOURCE_DIR}/made)
function(ask name source)
  try_compile(built SOURCE_FROM_VAR a.c source NO_CACHE ${ARGN})
  file(APPEND ${CMAKE_BINARY_DIR}/answers.txt "${name}=${built} ")
endfunction()
set(calls "int late(void); int main(void) { return late(); }")
ask(EARLY "${calls}" LINK_LIBRARIES late)
# Lets all that was prepared finish first.
execute_process(COMMAND sleep 1)
file(WRITE ${made}/late.c "int late(void) { return 0; }")
execute_process(COMMAND sh -c "cc -c late.c && ar rc liblate.a late.o" WORKING_DIRECTORY ${made})
file(WRITE ${made}/flags "${FLAG}")
ask(BY_PATH "${calls}" LINK_LIBRARIES ${made}/liblate.a)
ask(BY_VARIABLE "${calls}" LINK_LIBRARIES late)
ask(RESPONSE "int main(void) { return 0; }" COMPILE_DEFINITIONS @${made}/flags)
EOF

# usage: configure FLAG ANSWER
configure() {
  rm -rf made out
  LIBRARY_PATH=$PWD/made CC=$cc exits 0 buildprobe cmake -- -B out -G Ninja -DFLAG="$1"
  equals out/answers.txt "EARLY=FALSE BY_PATH=TRUE BY_VARIABLE=TRUE RESPONSE=$2 "
}

for cc in gcc clang-14; do
  empty_the_cache
  configure -O1 TRUE
  configure -O1 TRUE
  configure -fno-such-flag FALSE
done
