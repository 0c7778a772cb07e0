#!/bin/bash -e
# A source in UTF-16 is refused, not taken for a no.
. "$(dirname "$0")/common.bash"
quick

write p.toml 'format = 1' '[probe.wide]' 'sources = ["wide.c"]'
echo 'int main(void) { return 0; }' | iconv -t UTF-16 >wide.c
profile_is_refused p.toml:3 UTF-16
