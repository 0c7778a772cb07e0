#!/bin/bash -e
# A failure that says nothing about the input is neither blamed on a flag nor stored.
. "$(dirname "$0")/common.bash"

# It fails as many compiles as the file `faults` has lines.
write cc <<EOF
#!/bin/bash
if [[ " \$* " == *' -c '* && -s $PWD/faults ]]; then
  sed -i 1d $PWD/faults
  echo 'cc: error: could not start the next phase' >&2
  exit 1
fi
exec gcc "\$@"
EOF
ask() { buildprobe check --json --jobs 1 --cc "$PWD/cc" --cflags '-O2 -DINNOCENT' function:getppid; }

seq 2 >faults
exits 0 ask
holds '.findings == []'

empty_the_cache
seq 1000 >faults
exits 3 ask
holds '[.findings[].culprits[]] == [] and .probes["function:getppid"].builds != "no"'
: >faults
exits 0 ask
