# shellcheck shell=bash
# Toolchain files, held against the tools that they were written for. Each source of flags defines a macro FROM_*.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# Those macros that the project in b/ is compiled with, a line each.
macros_built() { grep -o 'FROM_[A-Z]*' b/compile_commands.json | sort -u; }

# usage: macros_probed ARGUMENT...
# Those that buildprobe finds defined. No test defines all three.
macros_probed() {
  exits 1 buildprobe check --json "$@" symbol:FROM_{FILE,ENV,OPTIONS}@stddef.h
  jq -r '.probes | map_values(select(.builds == "yes")) | keys[]' "$stdout" | grep -o 'FROM_[A-Z]*'
}
