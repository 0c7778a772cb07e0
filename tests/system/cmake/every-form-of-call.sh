#!/bin/bash -e
# Every form of try_compile and try_run gives what CMake gives.
. "$(dirname "$0")/common.bash"

compare_calls_with_plain_cmake cmake Ninja
