#!/bin/bash -e
# Driver queries give values, and say when they mislead.
. "$(dirname "$0")/../prelude.bash"
needs clang-19 musl-gcc

exits 0 buildprobe check --json driver.print_multiarch --cc gcc
holds '.probes[].value == "x86_64-linux-gnu" and .findings == []'
exits 1 buildprobe check --json driver.print_multiarch --cc clang-19
holds '.probes[].cause == "unknown-flag"'
exits 0 buildprobe check --json driver.print_multiarch --cc musl-gcc
holds '.findings[0].code == "multiarch-mismatch"'
