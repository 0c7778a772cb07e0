#!/bin/bash -e
# CMake finishes by itself when buildprobe is killed.
. "$(dirname "$0")/common.bash"

write_small_project . 'execute_process(COMMAND sh -c "kill -9 $(cat pid)")'
# The pipe stays open until CMake has ended too.
configure() { sh -c 'echo $$ >pid; exec buildprobe cmake -- -B out' | cat; }

exits 137 configure
contains "$stdout" 'Build files have been written'
equals out/answers.txt '[]'
