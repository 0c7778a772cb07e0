# shellcheck shell=bash
# Every backend is verified, then mutated in a copy of its sources and seen to fail.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# usage: mutant KERNEL FILE OLD NEW
# Declares a fault for `verify_and_mutate`. KERNEL is the id after "kernel.", and FILE lies under probes/kernels.
mutant() {
  kernels+=("kernel.$1")
  mutations+=("$2" "$3" "$4")
}
kernels=()
mutations=()

# usage: verify_and_mutate TOOLCHAIN_ARGUMENT...
verify_and_mutate() {
  local i check=(buildprobe check --json --probes kernels "$@" "${kernels[@]}")
  cp -R "$SOURCE_DIR/probes/kernels" kernels
  exits 0 "${check[@]}"
  holds ".probes | length == ${#kernels[@]} and all(.runs == \"yes\")"

  for ((i = 0; i < ${#mutations[@]}; i += 3)); do
    replace "kernels/${mutations[i]}" "${mutations[i + 1]}" "${mutations[i + 2]}"
  done
  exits 1 "${check[@]}"
  holds ".probes | length == ${#kernels[@]}"
  holds 'all(.probes[]; .builds == "yes" and .runs == "wrong" and .cause == "wrong-result")'
  holds 'all(.probes[]; .reason | test("=[0-9]+.*\\] is .*, expected "))'
}
