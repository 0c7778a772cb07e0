#!/bin/bash -e
# Input past a limit is refused by the file's name.
. "$(dirname "$0")/common.bash"
quick

repeated() { awk -v text="$1" 'BEGIN { for (i = 0; i < 100000; i++) printf "%s", text }'; }

write p.toml 'format = 2' '[future]'
profile_is_refused p.toml:1 format
write p.toml 'format = 1' '[option.A]' "when = '$(repeated '(not ')'"
profile_is_refused p.toml:3 deep
write p.toml 'format = 1' "extends = $(repeated '[')"
profile_is_refused p.toml:2 depth
write p.toml 'format = 1' '[option.A]' 'needs = ["B"]' '[option.B]' 'needs = ["A"]'
profile_is_refused p.toml: cycle
write p.toml 'format = 1' 'extends = ["./p.toml"]'
profile_is_refused p.toml:2 cycle

write p.toml 'format = 1' 'extends = ["0.toml"]'
for depth in {0..39}; do write "$depth.toml" 'format = 1' "extends = ['$((depth + 1)).toml']"; done
profile_is_refused 30.toml:2 deep

write p.toml 'format = 1'
printf '[probe.p%s]\nlanguage = "c"\nstage = "compile"\ncode = "int i;"\n' {0..10000} >>p.toml
profile_is_refused p.toml 10000
truncate -s 4G p.toml
profile_is_refused p.toml limit
