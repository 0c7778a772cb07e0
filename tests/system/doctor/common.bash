# shellcheck shell=bash
# `buildprobe doctor` on toolchains that have one fault each.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# Keeps CUDA, which one test is about, out of the others.
export CUDACXX=absent-nvcc

# usage: found CODE JQ_CONDITION
# The findings above a note must be exactly one, with evidence and a command that reproduces it.
found() {
  holds "[.findings[] | select(.severity != \"note\")] | length == 1 and
         (.[0] | .code == \"$1\" and (.evidence | length > 0) and (.reproduce | length > 0) and ($2))"
}

# The command of the first finding must fail, and say why.
finding_reproduces() {
  local command
  command=$(jq -er '.findings[0].reproduce' "$stdout")
  exits '[1-9]*' bash -c "$command"
  test -s "$stderr"
  lacks "$stderr" 'command not found'
}
