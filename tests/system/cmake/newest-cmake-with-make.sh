#!/bin/bash -e
# The newest CMake with Make gives what it gives plainly.
. "$(dirname "$0")/common.bash"
needs "$TOOLS_DIR/bin/cmake" make

compare_calls_with_plain_cmake "$TOOLS_DIR/bin/cmake" 'Unix Makefiles'
