#!/bin/bash -e
# A profile and its sources read the same however they were saved.
. "$(dirname "$0")/../prelude.bash"

write clean.toml <<'EOF'
format = 1 # café
[probe.say]
language = 'c'
stage = 'run'
sources = ['say é.c']
[variable.SAID]
value_of = 'say'
EOF
write clean.c '#include <stdio.h>' 'int main(void) { puts("déjà"); return 0; }'
with_bom() { sed '1s/^/\xef\xbb\xbf/'; }
with_crlf() { sed 's/$/\r/'; }
in_utf16() { iconv -f UTF-8 -t UTF-16; }

folder='my döcs (1)'
for encode in with_bom in_utf16; do
  mkdir "$folder"
  with_bom <clean.c >"$folder/say é.c"
  with_crlf <clean.toml | $encode >"$folder/p.toml"
  TMPDIR=$PWD/$folder exits 0 buildprobe run --cc gcc --cxx g++ --profile "$folder/p.toml" -o "$folder/out" \
    --cache-dir "$folder/cache"
  exits 0 bash -ec '. "$1/out/env.sh"; echo "$SAID"' bash "$folder"
  prints déjà
  rm -r "$folder"
done
