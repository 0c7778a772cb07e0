# shellcheck shell=bash
# Toolchains that are too large or too slow for the default suite. `scripts/test toolchains` installs them, each in its
# own folder under $TOOLS_DIR, and runs these scripts. They are written as the system tests are.
. "$(dirname "${BASH_SOURCE[0]}")/../system/example/common.bash"

# usage: answers_are_right CHECK_ARGUMENT...
# Asks each way for something that every C library for Linux has, and for something made up.
answers_are_right() {
  local real=(header:stdio.h function:fork symbol:EOF@stdio.h library:m@cbrt flag:-Wall 'ldflag:-Wl,--gc-sections')
  local made_up=(header:made_up.h function:made_up symbol:made_up@stdio.h library:made_up flag:-Wmade-up 'ldflag:-Wl,--made-up')
  local question
  exits 1 buildprobe check --json "$@" "${real[@]}" "${made_up[@]}" sizeof:long
  for question in "${real[@]}"; do holds ".probes[\"$question\"].builds == \"yes\""; done
  for question in "${made_up[@]}"; do holds ".probes[\"$question\"].builds == \"no\""; done
  holds '.probes["sizeof:long"].value == 8'
}

# Makes the default profile one with USE_CUDA alone.
want_only_cuda() {
  write buildprobe.toml 'format = 1' '[option.USE_CUDA]' 'when = "cuda and kernel.sgemm.cuda and kernel.spconv.cuda"'
}
