#!/bin/bash -e
# Nothing that a probe, a compiler, a log or a file name holds controls the terminal.
. "$(dirname "$0")/../prelude.bash"

write buildprobe.toml <<'EOF'
format = 1
[probe.says]
summary = "\u001b]0;summary\u0007"
language = "c"
stage = "run"
code = "#include <stdio.h>\nint main(void) { puts(\"\\033]0;value\\007\"); return 0; }"
[probe.refuses]
language = "c"
stage = "compile"
code = "#error \u001b[2J\u0008"
[variable.SAID]
value_of = "says"
[option.USE_IT]
when = "refuses"
EOF
export CC=gcc CXX=g++
name=$'\e[2J\a'

# usage: harmless STATUS ARGUMENT...
harmless() {
  exits "$1" buildprobe "${@:2}"
  cat "$stdout" "$stderr" >>said
  lacks said $'\e' $'\a' $'\b'
}

harmless 0 run -o "out$name"
for what in SAID USE_IT says refuses; do harmless 0 explain $what -o "out$name"; done
harmless 1 check --probes buildprobe.toml says refuses
harmless 2 check "header:$name"
harmless 0 list probes --probes buildprobe.toml
harmless 2 run --profile "$name.toml"
harmless 3 check --cflags "-f$name" header:stdio.h
write "$name.log" $'a.c:1:1: fatal error: \b\a.h: No such file or directory'
harmless 1 doctor --log "$name.log"
harmless 2 audit "$name.log"
harmless 2 diff "out$name" "$name"
harmless 2 "$name"
contains said '\x1b]0;value\x07'
