# buildprobe offers the words itself, each with a tab and its description.
function __buildprobe_offers
    set -l current (commandline -ct)
    buildprobe --complete (commandline -opc)[2..] "$current" 2>/dev/null | string match '*'
    or __fish_complete_path "$current"
end
complete -c buildprobe -f -a '(__buildprobe_offers)'
