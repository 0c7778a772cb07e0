#compdef buildprobe
# buildprobe offers the words itself, each with a tab and its description.
local -a offers
offers=(${(f)"$(buildprobe --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
offers=("${(@)offers//:/\\:}")
offers=("${(@)offers//$'\t'/:}")
_describe buildprobe offers || _files
