#!/bin/bash -e
# Every usual spelling of on and off works in --set.
. "$(dirname "$0")/../prelude.bash"
quick

write buildprobe.toml 'format = 1' '[option.USE_IO]' 'when = "header:stdio.h"'
run_with() { buildprobe run --json --cc gcc --cxx g++ --set USE_IO="$1"; }

for on in ON On true 1; do
  exits 0 run_with $on
  holds '.options.USE_IO.value'
done
for off in OFF False 0; do
  exits 0 run_with $off
  holds '.options.USE_IO.value == false'
done
exits 2 run_with maybe
