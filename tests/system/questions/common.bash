# shellcheck shell=bash
# True answers from native toolchains, whatever the user's flags.
. "$(dirname "${BASH_SOURCE[0]}")/../prelude.bash"

# usage: answers QUESTION ANSWER [QUESTION ANSWER]...
# Asks the questions together. An answer is `builds`, and after a colon the size or the cause if there is one.
answers() {
  local questions=() wanted=() wanted_status=0
  while (($#)); do
    questions+=("$1")
    wanted+=("$1 $2")
    shift 2
  done
  case ${wanted[*]} in
  *' no:'*) wanted_status=1 ;;
  *' unknown'*) wanted_status=4 ;;
  esac
  exits $wanted_status buildprobe check --json "${questions[@]}"
  same "$(jq -r '$ARGS.positional[] as $question | .probes[$question]
                 | "\($question) \([.builds, ((.value | numbers) // .cause // empty) | tostring] | join(":"))"' \
    --args "${questions[@]}" <"$stdout")" "$(printf '%s\n' "${wanted[@]}")"
}
