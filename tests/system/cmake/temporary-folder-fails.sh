#!/bin/bash -e
# CMake gives its own answers when the temporary folder is small, fills up or is emptied.
. "$(dirname "$0")/common.bash"
unshare -rm true || machine_lacks 'user namespaces'

write_project 3.25 C <<'END'
include(CheckFunctionExists)
check_function_exists(fork BEFORE)
execute_process(COMMAND sh -c "${MISHAP}")
check_function_exists(pipe AFTER)
check_function_exists(made_up ABSENT)
note(BEFORE AFTER ABSENT)
END
mkdir small

# usage: survives SIZE MISHAP
survives() {
  rm -rf out
  # Under -pipe, CMake's own checks write nothing to temporary files.
  CC=gcc CFLAGS=-pipe exits 0 unshare -rm sh -c 'mount -t tmpfs -o "size=$0" none small && TMPDIR=$PWD/small "$@"' "$1" \
    buildprobe cmake --json --no-cache --cmake "$cmake_program" -- -G Ninja -B out "-DMISHAP=$2"
  equals out/answers.txt 'BEFORE=[1] AFTER=[1] ABSENT=[] '
}

survives 32k :
holds '.plain_because == "the temporary folder is nearly full"'
survives 40m 'cat /dev/zero >${TMPDIR:?}/filler'
holds '.answered == 1 and .plain_because == "the temporary folder is nearly full"'
survives 40m 'find ${TMPDIR:?} -type f -delete'
holds '.answered == 1'
