# shellcheck shell=bash
# `buildprobe doctor` on toolchains that have one fault each.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# Keeps CUDA, which two tests are about, out of the others.
export CUDACXX=absent-nvcc

# GCC under a name that has no C++ sibling, which spares most of the time where a test is only about C.
ln -s "$(type -P gcc)" lone-cc

# As `buildprobe doctor --json`, but also runs the `reproduce` command of every finding, with the same variables.
# Each must fail, but for that of a stray flag, which only warns. What they print is left in the file `reproduced`.
doctor() {
  local status=0 index command
  buildprobe doctor --json "$@" >report.json || status=$?
  : >reproduced
  for index in $(jq '.findings | to_entries[] | select(.value.reproduce != "") | .key' report.json); do
    command=$(jq -r ".findings[$index].reproduce" report.json)
    if sh -c "$command" >>reproduced 2>&1; then
      holds ".findings[$index].code == \"stray-flag\"" report.json
    fi
  done
  cat report.json
  return "$status"
}

# usage: found CODE JQ_CONDITION TEXT
# The findings above a note must be exactly one, with evidence, and with a command that printed TEXT.
found() {
  holds "[.findings[] | select(.severity != \"note\")] | length == 1 and
         (.[0] | .code == \"$1\" and (.evidence | length > 0) and ($2))"
  contains reproduced "$3"
}

# usage: run_agrees ARGUMENT...
# `run` must report the faults that `doctor` has just found, in the same words.
run_agrees() {
  local faults='[.findings[] | select(.severity != "note") | {code, severity, message, culprits, fix}]'
  write agree.toml 'format = 1' '[option.USE_OPENMP]' 'when = "openmp"'
  exits '0|3' buildprobe run --json --profile agree.toml "$@"
  same "$(jq -c "$faults" "$stdout")" "$(jq -c "$faults" report.json)"
}
