#!/bin/bash -e
# A compiler that is killed, starved or hung gives an error that is not remembered.
. "$(dirname "$0")/common.bash"

write cc '#!/bin/sh' "case \"\$*\" in *-mbmi2*) . $PWD/fault;; esac" 'exec gcc "$@"'
write killer '#!/bin/sh' 'kill -9 $$'

# usage: is_error FAULT CAUSE ARGUMENT...
is_error() {
  write fault "$1"
  exits 3 buildprobe check --json --cc "$PWD/cc" x86.bmi2 "${@:3}"
  holds ".probes[\"x86.bmi2\"] | .builds == \"error\" and .cause == \"$2\""
}
is_error 'kill -9 $$' compiler-crash
is_error "set -- -wrapper $PWD/killer \"\$@\"" compiler-crash
is_error 'sleep 500' timeout --timeout 3
is_error 'ulimit -v 40000' compiler-crash
holds '.probes[].reason | startswith("the compiler broke down")'

write fault ''
exits 0 buildprobe check --json --cc "$PWD/cc" x86.bmi2
holds '.probes["x86.bmi2"].builds == "yes"'

write ld '#!/bin/sh' 'case "$*" in *--sort-common*) kill -9 $$;; esac' 'exec /usr/bin/ld "$@"'
exits 3 buildprobe check --json --cc "gcc -B$PWD" ldflag:-Wl,--sort-common
holds '.probes[].reason | startswith("the linker broke down")'
