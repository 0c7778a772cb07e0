#!/bin/bash -e
# audit has no warning for the system's libraries.
. "$(dirname "$0")/../prelude.bash"

exits 0 buildprobe audit "$(g++ -print-file-name=libstdc++.so)" "$(g++ -print-file-name=libgomp.so)" /bin/sh
exits 0 buildprobe audit --baseline x86-64 "$(g++ -print-file-name=libm.so.6)"
