# shellcheck shell=bash
# buildprobe offers the words itself. Where it has none, bash completes a file name.
_buildprobe() {
  local words current word
  # COMP_WORDS is also split at `=` and `:`, and bash replaces only what follows the last of them.
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}."
  current=${words[${#words[@]} - 1]%.}
  words[${#words[@]} - 1]=$current
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    COMPREPLY+=("${word#"${current%"$2"}"}")
  done < <(buildprobe --complete "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _buildprobe buildprobe
