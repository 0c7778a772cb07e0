#!/bin/bash -e
# A message that a flag adds, in any words, makes it a no, or a yes with a finding that quotes it.
. "$(dirname "$0")/common.bash"
needs clang-19

CC=gcc answers flag:-fschedule-insns2 yes flag:-fdelayed-branch no:ignored-flag

write cc <<'EOF'
#!/bin/bash
kept=()
for word; do
  case $word in
  -fno-common) echo 'cc: Hinweis: Tintenfass voll' >&2 && kept+=("$word") ;;
  -fwrapv | -fno-strict-aliasing | -fno-builtin* | -fsyntax-only) kept+=("$word") ;;
  -f*) echo "cc: Schalter $word wird übergangen" >&2 ;;
  *) kept+=("$word") ;;
  esac
done
echo 'cc: Lizenz gilt noch 12 Tage' >&2
exec gcc "${kept[@]}"
EOF
CC=$PWD/cc answers flag:-fwrapv yes flag:-fno-common yes flag:-funroll-loops no:ignored-flag
holds '[.findings[] | select(.code == "flag-draws-message") | .message] | length == 1 and (.[0] | contains("Tintenfass voll"))'

# These messages are about flags that work.
CC=gcc CFLAGS=-DLEVEL=2 answers flag:-DLEVEL=3 yes
holds 'any(.findings[]; .code == "flag-draws-message" and (.message | contains("redefined")))'
CC=clang-19 answers flag:-fmodule-output yes flag:-rdynamic no:ignored-flag
holds 'any(.findings[]; .code == "flag-draws-message")'
